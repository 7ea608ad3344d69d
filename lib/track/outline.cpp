#include "track/outline.h"

#include <limits>
#include <opencv2/imgproc.hpp>

#include "view/pixels.h"

namespace foodtrack {

Outline FindOutline(const Frame& frame) {
  constexpr int kHandReachPx = 3;
  std::vector<cv::Point> food;
  cv::findNonZero(Pixels(frame, kFood) - Eroded(Pixels(frame, kFood), 1), food);
  if (food.empty()) return {};
  std::vector<cv::Point> hull;
  cv::convexHull(food, hull);
  const cv::Mat clear = Eroded(~Pixels(frame, kHand), kHandReachPx);
  Outline outline;
  for (const cv::Point& corner : hull) {
    outline.push_back({ToEigen(corner), clear.at<std::uint8_t>(corner) == 0});
  }
  return outline;
}

std::optional<OutlineCorner> TangentCorner(const Outline& outline, const Camera& camera,
                                           const Eigen::Vector3d& axis,
                                           const Eigen::Vector3d& side) {
  constexpr double kMinClearance = 0.03;
  // Both directions as linear functions of the pixel, since this is the adjustment's inner loop.
  const auto in_pixels = [&](const Eigen::Vector3d& direction) {
    const Eigen::Vector2d slope = direction.head<2>().cwiseQuotient(camera.focal_px);
    return Eigen::Vector3d(slope.x(), slope.y(), direction.z() - slope.dot(camera.centre_px));
  };
  Eigen::Vector3d away = axis.cross(side);
  if (away.dot(camera.Unproject(outline.front().pixel)) < 0) away = -away;
  const Eigen::Vector3d sideways = in_pixels(side);
  const Eigen::Vector3d outward = in_pixels(away);

  std::optional<OutlineCorner> best;
  double best_tangent = -std::numeric_limits<double>::infinity();
  for (const OutlineCorner& corner : outline) {
    const double clearance = outward.dot(corner.pixel.homogeneous());
    if (clearance < kMinClearance) return std::nullopt;
    const double tangent = sideways.dot(corner.pixel.homogeneous()) / clearance;
    if (tangent > best_tangent) {
      best_tangent = tangent;
      best = corner;
    }
  }
  return best;
}

}  // namespace foodtrack
