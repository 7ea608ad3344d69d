#pragma once

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "foodtrack/camera.h"

namespace foodtrack {

/// Triangulates: finds the point of the object's frame that is nearest to several rays.
class SightLines {
 public:
  void Add(const Rigid3d& cam_from_object, const Eigen::Vector3d& ray_in_cam) {
    const Rigid3d object_from_cam = cam_from_object.inverse();
    const Eigen::Vector3d sight = object_from_cam.linear() * ray_in_cam.normalized();
    const Eigen::Matrix3d across = Eigen::Matrix3d::Identity() - sight * sight.transpose();
    const Eigen::Vector3d offset = across * object_from_cam.translation();
    across_ += across;
    offsets_ += offset;
    squared_offsets_ += offset.squaredNorm();
    ++count_;
  }

  Eigen::Vector3d Meeting() const { return across_.ldlt().solve(offsets_); }
  /// The root mean square distance from the meeting point to the rays.
  double Miss() const {
    return std::sqrt(std::max(0.0, squared_offsets_ - offsets_.dot(Meeting())) / count_);
  }
  /// About the variance of the rays' directions, in square radians: 0 if they are parallel.
  double Spread() const { return (across_ / count_).determinant(); }

 private:
  Eigen::Matrix3d across_ = Eigen::Matrix3d::Zero();
  Eigen::Vector3d offsets_ = Eigen::Vector3d::Zero();
  double squared_offsets_ = 0;
  int count_ = 0;
};

}  // namespace foodtrack
