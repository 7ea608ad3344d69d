#pragma once

#include <ceres/sized_cost_function.h>

#include <array>

#include "track/scene.h"

// The terms of the bundle adjustment that compare with pictures, each in units of its standard
// deviation. There are tens of thousands, so they have derivatives of their own, and share each
// pose's matrices. `zoom` multiplies the focal length.
namespace foodtrack::residuals {

struct Pose {
  explicit Pose(const Rigid3d& start);
  /// Brings the other members up to date with `values`.
  void Update();

  /// cam_from_object's rotation vector, then its translation.
  std::array<double, 6> values{};
  Rigid3d cam_from_object = Rigid3d::Identity();
  Eigen::Matrix3d turn_per_value;  ///< The small turn, in the camera's frame, that each one makes.
};

/// Takes a pose, a point and the zoom, and expects the point on a ray.
class Reprojection final : public ceres::SizedCostFunction<2, 6, 3, 1> {
 public:
  Reprojection(const Pose& pose, const Eigen::Vector3d& ray, double weight)
      : pose_(pose), ray_(ray.head<2>()), weight_(weight) {}
  bool Evaluate(const double* const* values, double* residual, double** jacobians) const override;

 private:
  const Pose& pose_;
  Eigen::Vector2d ray_;
  double weight_;
};

/// Takes a pose and a point, and expects it at the depth `fixed + share * (depth of the food's
/// centre)`. The second residual is 0: Ceres eliminates points much faster if all have two.
class Depth final : public ceres::SizedCostFunction<2, 6, 3> {
 public:
  /// The weight is per relative error.
  Depth(const Pose& pose, double fixed, double share, double weight)
      : pose_(pose), fixed_(fixed), share_(share), weight_(weight) {}
  bool Evaluate(const double* const* values, double* residual, double** jacobians) const override;

 private:
  const Pose& pose_;
  double fixed_;
  double share_;
  double weight_;
};

/// Takes a pose, a bead and the zoom, and expects the bead to cover a pixel of the food or, without
/// one, to stay out of the background.
class BeadFit final : public ceres::SizedCostFunction<1, 6, 4, 1> {
 public:
  BeadFit(const Pose& pose, const View& view, const Eigen::Vector2d* pixel, double weight)
      : pose_(pose), view_(view), pixel_(pixel), weight_(weight) {}
  bool Evaluate(const double* const* values, double* residual, double** jacobians) const override;

 private:
  const Pose& pose_;
  const View& view_;
  const Eigen::Vector2d* pixel_;
  double weight_;
};

/// Takes two poses and the zoom, and expects the outlines to touch the same plane through both
/// cameras.
class Tangency final : public ceres::SizedCostFunction<1, 6, 6, 1> {
 public:
  struct End {
    const Pose& pose;
    const View& view;
    /// Where the food may go on unseen, its outline may fall short of the plane, but not pass it.
    bool hidden;
  };
  /// `side` says which of the two planes: 1 or -1.
  Tangency(const End& first, const End& second, double side, double weight)
      : ends_{first, second}, side_(side), weight_(weight) {}
  bool Evaluate(const double* const* values, double* residual, double** jacobians) const override;

 private:
  std::array<End, 2> ends_;
  double side_;
  double weight_;
};

}  // namespace foodtrack::residuals
