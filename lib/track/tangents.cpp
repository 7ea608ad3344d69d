#include "track/tangents.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace foodtrack {

namespace {

// The corner whose ray is turned furthest about `axis`, toward `side`. Both are in the camera's
// frame, and at a right angle.
std::optional<OutlineCorner> TangentCorner(const Outline& outline, const Camera& camera,
                                           const Eigen::Vector3d& axis, const Eigen::Vector3d& side,
                                           double min_clearance) {
  // Both directions as linear functions of the pixel, since this is the adjustment's inner loop.
  const auto in_pixels = [&](const Eigen::Vector3d& direction) {
    const Eigen::Vector2d slope = direction.head<2>().cwiseQuotient(camera.focal_px);
    return Eigen::Vector3d(slope.x(), slope.y(), direction.z() - slope.dot(camera.centre_px));
  };
  Eigen::Vector3d away = axis.cross(side);
  if (away.dot(camera.Unproject(outline.front().pixel)) < 0) away = -away;
  const Eigen::Vector3d sideways = in_pixels(side);
  const Eigen::Vector3d outward = in_pixels(away);

  const OutlineCorner* best = nullptr;
  double best_tangent = -std::numeric_limits<double>::infinity();
  double least_clearance = std::numeric_limits<double>::infinity();
  for (const OutlineCorner& corner : outline) {
    const double x = corner.pixel.x();
    const double y = corner.pixel.y();
    const double clearance = outward.x() * x + outward.y() * y + outward.z();
    const double tangent = (sideways.x() * x + sideways.y() * y + sideways.z()) / clearance;
    least_clearance = std::min(least_clearance, clearance);
    best = tangent > best_tangent ? &corner : best;
    best_tangent = std::max(best_tangent, tangent);
  }
  return best && least_clearance >= min_clearance ? std::optional(*best) : std::nullopt;
}

}  // namespace

std::optional<std::array<OutlineCorner, 2>> Touch(const PosedOutline& first,
                                                  const PosedOutline& second, double side,
                                                  double margin) {
  constexpr double kMinClearance = 0.03;
  constexpr double kMinBaselineRad = 0.04;  // A shorter one has no steady direction.
  if (first.outline.empty() || second.outline.empty()) return std::nullopt;
  const Eigen::Vector3d from = first.position();
  const Eigen::Vector3d to = second.position();
  const Eigen::Vector3d normal = side * from.normalized().cross(to.normalized());
  if (!(normal.norm() > margin * kMinBaselineRad)) return std::nullopt;
  const auto corner = [&](const PosedOutline& view) {
    return TangentCorner(
        view.outline, view.camera, view.cam_from_object.linear() * (to - from).normalized(),
        view.cam_from_object.linear() * normal.normalized(), margin * kMinClearance);
  };
  const auto in_first = corner(first);
  const auto in_second = corner(second);
  if (!in_first || !in_second) return std::nullopt;
  return std::array{*in_first, *in_second};
}

double PlaneGap(const Eigen::Vector3d& axis, const Eigen::Vector3d& first_ray,
                const Eigen::Vector3d& second_ray, double side) {
  const double squares = axis.cross(first_ray).squaredNorm() + axis.cross(second_ray).squaredNorm();
  return side * axis.dot(second_ray.cross(first_ray)) / std::sqrt(squares / 2);
}

std::array<double, 2> TangentExcess(const PosedOutline& first, const PosedOutline& second) {
  const auto ray = [](const PosedOutline& view, const OutlineCorner& corner) -> Eigen::Vector3d {
    return view.cam_from_object.linear().transpose() * view.camera.Unproject(corner.pixel);
  };
  const auto excess = [&](double side) {
    const auto corners = Touch(first, second, side);
    if (!corners || (*corners)[0].hidden || (*corners)[1].hidden) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    const Eigen::Vector3d axis = second.position() - first.position();
    return first.camera.focal_px.x() *
           PlaneGap(axis, ray(first, (*corners)[0]), ray(second, (*corners)[1]), side);
  };
  return {excess(-1), excess(1)};
}

}  // namespace foodtrack
