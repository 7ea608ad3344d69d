#include "track/beads.h"

#include <algorithm>
#include <limits>
#include <opencv2/imgproc.hpp>

#include "view/pixels.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

constexpr int kEdgePixels = 40;
constexpr std::size_t kMaxBeads = 28;
constexpr int kMinBeadPx = 4;
constexpr double kMinBeadShare = 0.25;  // Of the largest that would fit.

}  // namespace

Silhouette FindSilhouette(const Frame& frame) {
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(Pixels(frame, kFood), contours, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);
  std::vector<cv::Point> all;
  for (const std::vector<cv::Point>& contour : contours) {
    all.insert(all.end(), contour.begin(), contour.end());
  }
  Silhouette silhouette{.into_background = SignedDistance(~Pixels(frame, kBackground))};
  for (const cv::Point& pixel : EvenChoice(all, kEdgePixels)) {
    silhouette.edge.push_back(ToEigen(pixel));
  }
  return silhouette;
}

Eigen::Vector3d ProjectBead(const Bead& bead, const Camera& camera,
                            const Rigid3d& cam_from_object) {
  const Eigen::Vector3d centre = cam_from_object * bead.head<3>();
  const Eigen::Vector2d pixel = camera.Project(centre);
  return {pixel.x(), pixel.y(), bead[3] * camera.focal_px.x() / centre.z()};
}

std::vector<Nearest> NearestBeads(const std::vector<Bead>& beads, const Silhouette& silhouette,
                                  const Camera& camera, const Rigid3d& cam_from_object) {
  std::vector<Nearest> nearest(silhouette.edge.size(),
                               {0, std::numeric_limits<double>::infinity()});
  for (int bead = 0; bead < std::ssize(beads); ++bead) {
    const Eigen::Vector3d disc = ProjectBead(beads[bead], camera, cam_from_object);
    for (std::size_t i = 0; i < nearest.size(); ++i) {
      const double gap_px = (silhouette.edge[i] - disc.head<2>()).norm() - disc.z();
      if (gap_px < nearest[i].gap_px) nearest[i] = {bead, gap_px};
    }
  }
  return nearest;
}

double Overhang(const Eigen::Vector3d& disc, const Silhouette& silhouette) {
  const cv::Mat& distance = silhouette.into_background;
  if (!disc.allFinite()) return 0;
  return disc.z() + Bilinear(distance, std::clamp<double>(disc.x(), 0, distance.cols - 1),
                             std::clamp<double>(disc.y(), 0, distance.rows - 1));
}

void Restring(std::vector<Bead>& beads, const Frame& frame, const Rigid3d& cam_from_object) {
  const Camera& camera = frame.camera;
  std::erase_if(beads, [&](const Bead& bead) {
    const Eigen::Vector3d disc = ProjectBead(bead, camera, cam_from_object);
    return !(disc.z() > kMinBeadPx / 2.0 && disc.norm() < 1e4);
  });
  if (beads.size() >= kMaxBeads) return;

  const cv::Mat food = Eroded(Pixels(frame, kFood), 1);
  const cv::Mat room = DistanceInside(food);
  cv::Mat bare = food.clone();
  const auto cover = [&](const Bead& bead) {
    const Eigen::Vector3d disc = ProjectBead(bead, camera, cam_from_object);
    cv::circle(bare, ToCv(disc.head<2>()), cvRound(0.9 * disc.z() + 2), 0, cv::FILLED);
  };
  std::ranges::for_each(beads, cover);

  double largest = 0;
  cv::minMaxLoc(room, nullptr, &largest);
  while (beads.size() < kMaxBeads) {
    double radius_px = 0;
    cv::Point at;
    cv::minMaxLoc(room, nullptr, &radius_px, nullptr, &at, bare);
    if (radius_px < std::max<double>(kMinBeadPx, kMinBeadShare * largest)) break;
    // At the depth of its nearest neighbour in the picture.
    double depth = cam_from_object.translation().z();
    if (!beads.empty()) {
      const int neighbour = NearestBeads(beads, {{ToEigen(at)}}, camera, cam_from_object)[0].bead;
      depth = (cam_from_object * beads[neighbour].head<3>()).z();
    }
    beads.emplace_back() << cam_from_object.inverse() * (camera.Unproject(ToEigen(at)) * depth),
        (radius_px + 1) * depth / camera.focal_px.x();
    cover(beads.back());
    bare.at<std::uint8_t>(at) = 0;
  }
}

}  // namespace foodtrack
