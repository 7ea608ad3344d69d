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
  Silhouette silhouette{.into_background = BackgroundDistance(frame)};
  for (const cv::Point& pixel : EvenChoice(all, kEdgePixels)) {
    silhouette.edge.push_back(ToEigen(pixel));
  }
  return silhouette;
}

FoodRoom::FoodRoom(const Frame& frame) {
  cv::Mat food = Pixels(frame, kFood);
  const cv::Rect box = cv::boundingRect(food);
  corner_px_ = ToEigen(box.tl()).array() - kStepPx;
  cv::copyMakeBorder(food(box).clone(), food, kStepPx, kStepPx + box.height % kStepPx, kStepPx,
                     kStepPx + box.width % kStepPx, cv::BORDER_CONSTANT, 0);
  cv::resize(food, food, food.size() / kStepPx, 0, 0, cv::INTER_NEAREST);
  samples_ = cv::max(kStepPx * DistanceInside(food) - 1.5, 0);
  cv::minMaxLoc(samples_, nullptr, &largest_px_);
}

double FoodRoom::At(const Eigen::Vector2d& pixel) const {
  const Eigen::Vector2d at = (pixel - corner_px_) / kStepPx;
  return Contains(samples_, at) ? Bilinear(samples_, at.x(), at.y()) : 0;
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
  if (!disc.allFinite()) return 0;
  return disc.z() + silhouette.into_background.At(disc.x(), disc.y());
}

void Restring(std::vector<Bead>& beads, const Frame& frame, const FoodRoom& room,
              const Rigid3d& cam_from_object) {
  const Camera& camera = frame.camera;
  std::erase_if(beads, [&](const Bead& bead) {
    const Eigen::Vector3d disc = ProjectBead(bead, camera, cam_from_object);
    return !(disc.z() > kMinBeadPx / 2.0 && disc.norm() < 1e4);
  });
  if (beads.size() >= kMaxBeads) return;

  cv::Mat bare = room.samples() > 0;
  const auto cover = [&](const Bead& bead) {
    const Eigen::Vector3d disc = ProjectBead(bead, camera, cam_from_object);
    cv::circle(bare, room.ToSample(disc.head<2>()),
               cvRound((0.9 * disc.z() + 2) / FoodRoom::kStepPx), 0, cv::FILLED);
  };
  std::ranges::for_each(beads, cover);

  while (beads.size() < kMaxBeads) {
    double radius_px = 0;
    cv::Point at;
    cv::minMaxLoc(room.samples(), nullptr, &radius_px, nullptr, &at, bare);
    if (radius_px < std::max<double>(kMinBeadPx, kMinBeadShare * room.largest_px())) break;
    const Eigen::Vector2d pixel = room.ToPixel(at);
    // At the depth of its nearest neighbour in the picture.
    double depth = cam_from_object.translation().z();
    if (!beads.empty()) {
      const int neighbour = NearestBeads(beads, {{pixel}}, camera, cam_from_object)[0].bead;
      depth = (cam_from_object * beads[neighbour].head<3>()).z();
    }
    beads.emplace_back() << cam_from_object.inverse() * (camera.Unproject(pixel) * depth),
        (radius_px + 1) * depth / camera.focal_px.x();
    cover(beads.back());
    bare.at<std::uint8_t>(at) = 0;
  }
}

}  // namespace foodtrack
