#pragma once

#include <Eigen/Cholesky>

#include "foodtrack/camera.h"

namespace foodtrack {

/// Triangulates: finds the point of the object's frame that is nearest to several rays.
class SightLines {
 public:
  void Add(const Rigid3d& cam_from_object, const Eigen::Vector3d& ray_in_cam, double weight = 1) {
    const Rigid3d object_from_cam = cam_from_object.inverse();
    const Eigen::Vector3d sight = object_from_cam.linear() * ray_in_cam.normalized();
    const Eigen::Matrix3d across = Eigen::Matrix3d::Identity() - sight * sight.transpose();
    const Eigen::Vector3d offset = across * object_from_cam.translation();
    across_ += weight * across;
    offsets_ += weight * offset;
    weight_ += weight;
  }

  Eigen::Vector3d Meeting() const { return across_.ldlt().solve(offsets_); }
  /// About the variance of the rays' directions, in square radians: 0 if they are parallel.
  double Spread() const { return (across_ / weight_).determinant(); }

 private:
  Eigen::Matrix3d across_ = Eigen::Matrix3d::Zero();
  Eigen::Vector3d offsets_ = Eigen::Vector3d::Zero();
  double weight_ = 0;
};

}  // namespace foodtrack
