#pragma once

#include <Eigen/Geometry>

#include "foodtrack/export.h"

namespace foodtrack {

/// A rigid transform. Names read `target_from_source`.
using Rigid3d = Eigen::Isometry3d;

/// A pinhole camera. Axes: x right, y down, z forward. The centre of the first pixel is (0, 0).
struct FOODTRACK_EXPORT Camera {
  int width = 0;
  int height = 0;
  Eigen::Vector2d focal_px = Eigen::Vector2d::Zero();
  Eigen::Vector2d centre_px = Eigen::Vector2d::Zero();
  bool focal_is_guess = false;  ///< The `PoseTracker` then estimates it.

  /// A camera with the field of view of a usual phone, marked as a guess.
  static Camera Guess(int width, int height);

  Eigen::Vector2d Project(const Eigen::Vector3d& point_in_cam) const {
    return focal_px.cwiseProduct(point_in_cam.hnormalized()) + centre_px;
  }
  /// The point at z = 1 on the pixel's ray.
  Eigen::Vector3d Unproject(const Eigen::Vector2d& pixel) const {
    return (pixel - centre_px).cwiseQuotient(focal_px).homogeneous();
  }

  Camera Cropped(int left, int top, int new_width, int new_height) const;
  Camera Resized(int new_width, int new_height) const;

  void Validate() const;  ///< Throws, naming what is implausible.
};

}  // namespace foodtrack
