#include "track/residuals.h"

#include <ceres/rotation.h>

#include <algorithm>
#include <cmath>

namespace foodtrack::residuals {
namespace {

using Eigen::Vector3d;

// Writes one residual's derivatives by a pose, from those by a small turn and a shift.
void WritePose(const Pose& pose, const Vector3d& by_turn, const Vector3d& by_shift, double* row) {
  Vector3d::Map(row) = pose.turn_per_value.transpose() * by_turn;
  Vector3d::Map(row + 3) = by_shift;
}

// A point of the object, as one pose sees it.
struct Seen {
  Seen(const Pose& pose, const double* point)
      : pose(pose),
        turned(pose.cam_from_object.linear() * Vector3d::Map(point)),
        in_cam(turned + pose.cam_from_object.translation()) {}

  // Writes a residual's derivatives by the pose and the point, from that by `in_cam`.
  void Write(int row, const Vector3d& slope, double** jacobians) const {
    if (jacobians[0]) WritePose(pose, turned.cross(slope), slope, jacobians[0] + 6 * row);
    if (jacobians[1]) {
      Vector3d::Map(jacobians[1] + 3 * row) = pose.cam_from_object.linear().transpose() * slope;
    }
  }

  const Pose& pose;
  Vector3d turned;
  Vector3d in_cam;
};

// For a term of one residual that is met.
bool WriteZero(const ceres::CostFunction& term, double* residual, double** jacobians) {
  residual[0] = 0;
  for (std::size_t i = 0; jacobians && i < term.parameter_block_sizes().size(); ++i) {
    if (jacobians[i]) std::fill_n(jacobians[i], term.parameter_block_sizes()[i], 0);
  }
  return true;
}

}  // namespace

Pose::Pose(const Rigid3d& start) {
  const Eigen::Matrix3d rotation = start.linear();
  ceres::RotationMatrixToAngleAxis(rotation.data(), values.data());
  std::ranges::copy(start.translation(), values.begin() + 3);
  Update();
}

void Pose::Update() {
  const Vector3d vector(values.data());
  const double angle = std::max(vector.norm(), 1e-5);
  Eigen::Matrix3d cross;
  cross << 0, -vector.z(), vector.y(), vector.z(), 0, -vector.x(), -vector.y(), vector.x(), 0;
  cross /= angle;
  const double sine = std::sin(angle);
  const double versine = 1 - std::cos(angle);
  // Rodrigues's formula, and its left Jacobian.
  cam_from_object.linear() = Eigen::Matrix3d::Identity() + sine * cross + versine * cross * cross;
  cam_from_object.translation() = Vector3d(&values[3]);
  turn_per_value =
      Eigen::Matrix3d::Identity() + versine / angle * cross + (1 - sine / angle) * cross * cross;
}

bool Reprojection::Evaluate(const double* const* values, double* residual,
                            double** jacobians) const {
  const Seen seen(pose_, values[1]);
  const double inverse_depth = 1 / seen.in_cam.z();
  const Eigen::Vector2d ray = seen.in_cam.head<2>() * inverse_depth;
  const double zoom = values[2][0];
  Eigen::Vector2d::Map(residual) = weight_ * (zoom * ray - ray_);
  if (!jacobians) return true;
  const double factor = weight_ * zoom * inverse_depth;
  seen.Write(0, {factor, 0, -factor * ray.x()}, jacobians);
  seen.Write(1, {0, factor, -factor * ray.y()}, jacobians);
  if (jacobians[2]) Eigen::Vector2d::Map(jacobians[2]) = weight_ * ray;
  return true;
}

bool Depth::Evaluate(const double* const* values, double* residual, double** jacobians) const {
  const Seen seen(pose_, values[1]);
  const double expected = fixed_ + share_ * values[0][5];
  residual[0] = weight_ * (seen.in_cam.z() / expected - 1);
  residual[1] = 0;
  if (!jacobians) return true;
  seen.Write(0, {0, 0, weight_ / expected}, jacobians);
  seen.Write(1, Vector3d::Zero(), jacobians);
  if (jacobians[0]) jacobians[0][5] -= weight_ * share_ * seen.in_cam.z() / (expected * expected);
  return true;
}

bool BeadFit::Evaluate(const double* const* values, double* residual, double** jacobians) const {
  const Camera& camera = view_.camera();
  const Seen seen(pose_, values[1]);
  const double zoom = values[2][0];
  const Vector3d pixels_per_unit =
      Vector3d(camera.focal_px.x(), camera.focal_px.y(), camera.focal_px.x()) * zoom /
      seen.in_cam.z();
  // The bead's centre and radius in pixels, first from the picture's centre.
  const Vector3d offset =
      pixels_per_unit.cwiseProduct(Vector3d(seen.in_cam.x(), seen.in_cam.y(), values[1][3]));
  const Vector3d disc = offset + Vector3d(camera.centre_px.x(), camera.centre_px.y(), 0);
  const auto overhang = [&](double x, double y) {
    return Overhang(disc + Vector3d(x, y, 0), view_.silhouette);
  };
  const double miss_px = pixel_ ? (disc.head<2>() - *pixel_).norm() - disc.z() : overhang(0, 0);
  if (!(miss_px > 0)) return WriteZero(*this, residual, jacobians);
  residual[0] = weight_ * miss_px;
  if (!jacobians) return true;

  Vector3d slope;  // By the disc.
  if (pixel_) {
    slope << (disc.head<2>() - *pixel_).normalized(), -1;
  } else {
    slope << overhang(0.5, 0) - overhang(-0.5, 0), overhang(0, 0.5) - overhang(0, -0.5), 1;
  }
  slope *= weight_;
  const Vector3d by_unit = slope.cwiseProduct(pixels_per_unit);
  seen.Write(0, {by_unit.x(), by_unit.y(), -slope.dot(offset) / seen.in_cam.z()}, jacobians);
  if (jacobians[1]) jacobians[1][3] = by_unit.z();
  if (jacobians[2]) jacobians[2][0] = slope.dot(offset) / zoom;
  return true;
}

bool Tangency::Evaluate(const double* const* values, double* residual, double** jacobians) const {
  const double zoom = values[2][0];
  std::array<Camera, 2> cameras{ends_[0].view.camera(), ends_[1].view.camera()};
  const auto posed = [&](int i) {
    cameras[i].focal_px *= zoom;
    return PosedOutline{ends_[i].view.outline, cameras[i], ends_[i].pose.cam_from_object};
  };
  const std::array<PosedOutline, 2> views{posed(0), posed(1)};
  // The corners stay the same under a small change, so they need no derivative.
  const auto corners = Touch(views[0], views[1], side_, 0.01);
  if (!corners) return WriteZero(*this, residual, jacobians);
  std::array<Vector3d, 2> in_cam;
  std::array<Vector3d, 2> rays;
  for (const int i : {0, 1}) {
    in_cam[i] = views[i].camera.Unproject((*corners)[i].pixel);
    rays[i] = views[i].cam_from_object.linear().transpose() * in_cam[i];
  }
  const Vector3d axis = views[1].position() - views[0].position();
  const double gap = PlaneGap(axis, rays[0], rays[1], side_);
  if (ends_[gap > 0 ? 1 : 0].hidden) return WriteZero(*this, residual, jacobians);
  residual[0] = weight_ * zoom * gap;
  if (!jacobians) return true;

  // The quotient rule on `PlaneGap`.
  const std::array<Vector3d, 2> normals{axis.cross(rays[0]), axis.cross(rays[1])};
  const double square = (normals[0].squaredNorm() + normals[1].squaredNorm()) / 2;
  const double by_top = weight_ * zoom * side_ / std::sqrt(square);
  const double by_square = -residual[0] / (2 * square);
  const Vector3d by_axis = by_top * rays[1].cross(rays[0]) +
                           by_square * (rays[0].cross(normals[0]) + rays[1].cross(normals[1]));
  double by_zoom = residual[0] / zoom;
  for (const int i : {0, 1}) {
    const double sign = i == 0 ? 1 : -1;
    const Rigid3d& pose = views[i].cam_from_object;
    const Vector3d by_ray =
        pose.linear() * (sign * by_top * normals[1 - i] + by_square * normals[i].cross(axis));
    const Vector3d by_shift = sign * (pose.linear() * by_axis);
    by_zoom -= by_ray.head<2>().dot(in_cam[i].head<2>()) / zoom;
    if (!jacobians[i]) continue;
    WritePose(ends_[i].pose, by_ray.cross(in_cam[i]) + by_shift.cross(pose.translation()), by_shift,
              jacobians[i]);
  }
  if (jacobians[2]) jacobians[2][0] = by_zoom;
  return true;
}

}  // namespace foodtrack::residuals
