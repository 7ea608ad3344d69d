#include "scale/length.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "view/hull.h"
#include "view/outline.h"
#include "view/statistics.h"
#include "view/surface.h"

namespace foodtrack {
namespace {

constexpr double kMaxTilt = 0.45;  // The sine of the span's angle out of the picture.
constexpr std::size_t kMinViews = 3;
// Masks round a tip off too, least in the views in which it looks bluntest.
constexpr double kTipQuantile = 0.75;
// Shares of the length, for each end.
constexpr double kMaxRounding = 0.005;  // A mask that reaches further has taken in something else.
constexpr double kMaxCorrection = 0.04;
constexpr double kSeenEndSigma = 0.005;
constexpr double kHiddenEndSigma = 0.025;

// How far the food's outline reaches beyond the mesh's toward `outward`, if the keyframe shows
// that.
std::optional<double> Shortfall(const Keyframe& keyframe, const Outline& outline, const Mesh& mesh,
                                const Eigen::Vector3d& end, const Eigen::Vector3d& outward) {
  const Camera& camera = keyframe.frame.camera;
  const Rigid3d& pose = *keyframe.cam_from_object;
  const Eigen::Vector3d in_cam = pose * end;
  const Eigen::Vector3d direction = pose.linear() * outward;
  if (outline.empty() || std::abs(direction.dot(in_cam.normalized())) > kMaxTilt) {
    return std::nullopt;
  }
  const Eigen::Vector2d way =
      (direction.head<2>() - in_cam.hnormalized() * direction.z()).normalized();
  const auto reach = [&](const OutlineCorner& corner) {
    return way.dot(camera.Unproject(corner.pixel).head<2>());
  };
  const OutlineCorner& furthest = *std::ranges::max_element(outline, {}, reach);
  if (furthest.hidden) return std::nullopt;
  const auto mesh_reach = [&](const Eigen::Vector3d& vertex) {
    return way.dot((pose * vertex).hnormalized());
  };
  return (reach(furthest) - mesh_reach(std::ranges::max(mesh.vertices, {}, mesh_reach))) *
         in_cam.z();
}

}  // namespace

// A smooth surface rounds off the very tips and corners that the length runs between, so each end
// is checked against the outlines that show it.
Length MeasureLength(const Trajectory& trajectory, const Mesh& mesh) {
  const std::array<Eigen::Vector3d, 2> ends = FurthestVertices(mesh);
  const double span = (ends[1] - ends[0]).norm();
  std::array<std::vector<double>, 2> shortfalls;
  for (const Keyframe& keyframe : trajectory.keyframes) {
    if (!CanMeasure(keyframe)) continue;
    const Outline outline = FindOutline(keyframe.frame);
    for (const int i : {0, 1}) {
      const auto shortfall =
          Shortfall(keyframe, outline, mesh, ends[i], (ends[i] - ends[1 - i]) / span);
      if (shortfall) shortfalls[i].push_back(*shortfall / span);
    }
  }

  Length length{span};
  for (const std::vector<double>& shares : shortfalls) {
    if (shares.size() < kMinViews) {
      length.sigma = std::hypot(length.sigma, kHiddenEndSigma);
      continue;
    }
    const double share = std::min(Quantile(shares, kTipQuantile), Median(shares) + kMaxRounding);
    length.value += span * std::clamp(share, -kMaxCorrection, kMaxCorrection);
    length.sigma =
        std::hypot(length.sigma, kSeenEndSigma, std::hypot(RobustSigma(shares), share / 2));
  }
  return length;
}

}  // namespace foodtrack
