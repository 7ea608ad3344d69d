#pragma once

#include <Eigen/Geometry>
#include <opencv2/core.hpp>
#include <optional>
#include <span>
#include <vector>

#include "foodtrack/frame.h"

namespace foodtrack {

/// Samples in a box of the object's frame. x runs fastest.
struct Grid {
  Rigid3d object_from_grid = Rigid3d::Identity();  ///< Its origin is the first sample.
  double spacing = 0;
  Eigen::Array3i size = Eigen::Array3i::Zero();
  std::vector<float> values;

  std::size_t Index(const Eigen::Array3i& cell) const {
    return (static_cast<std::size_t>(cell.z()) * size.y() + cell.y()) * size.x() + cell.x();
  }
  Eigen::Array3i Cell(std::size_t index) const {
    return Eigen::Array3i(index % size.x(), index / size.x() % size.y(),
                          index / size.x() / size.y());
  }
  Eigen::Vector3d Position(const Eigen::Array3d& cell) const {
    return object_from_grid * (cell * spacing).matrix();
  }
  /// A point of the object's frame, in samples.
  Eigen::Array3d Coordinates(const Eigen::Vector3d& point) const {
    return object_from_grid.linear().transpose() * (point - object_from_grid.translation()) /
           spacing;
  }
  /// Interpolates; beyond the box, the nearest value plus the distance to it.
  float At(const Eigen::Vector3d& point) const { return AtCoordinates(Coordinates(point)); }
  float AtCoordinates(const Eigen::Array3d& wanted) const;
  Eigen::Vector3d Gradient(const Eigen::Vector3d& point) const;

  Eigen::Vector3d Centre() const { return Position((size - 1).cast<double>() / 2); }
  double HalfDiagonal() const { return spacing * size.cast<double>().matrix().norm() / 2; }

  struct Pass {
    double distance = 0;  ///< The least value on the ray.
    double from = 0;      ///< Along the ray, where it first comes within the slack of touching.
    double to = 0;
  };
  /// How close a ray with a unit direction comes to the surface of a distance field.
  Pass Approach(const Eigen::Vector3d& origin, const Eigen::Vector3d& direction,
                double slack) const;

  /// How far along `direction`, in its lengths, a ray first enters the negative region of a
  /// distance field.
  std::optional<double> Cast(const Eigen::Vector3d& origin, const Eigen::Vector3d& direction) const;
};

/// The same box as `finest` with samples `1 << level` times further apart, and the values of
/// `field`, which must fill that box too.
Grid Resample(const Grid& field, const Grid& finest, int level);

/// Whether the keyframe has a pose, and a mask that is exact enough to measure by.
bool CanMeasure(const Keyframe& keyframe);

/// The visual hull, as a signed distance that is negative inside, on about `samples` samples of a
/// box that fits the food. It holds the food and any space that hands always hide. Nothing if the
/// outlines share no space.
std::optional<Grid> VisualHull(std::span<const Keyframe> keyframes, int samples);

}  // namespace foodtrack
