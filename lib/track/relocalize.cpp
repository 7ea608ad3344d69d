#include "track/relocalize.h"

#include <algorithm>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>
#include <random>
#include <vector>

#include "core/parallel.h"

namespace foodtrack {
namespace {

constexpr int kMaxViews = 16;
constexpr int kKeypointsPerView = 150;
constexpr double kFoodSidePx = 130;  // Of a square with the area of the food's box.
constexpr int kMinInliers = 20;
constexpr int kTrials = 4000;
constexpr double kTolerance = 0.06;  // Of the food's radius.

struct Markings {
  cv::Mat descriptors;
  std::vector<Eigen::Vector3d> positions;
};

// SIFT features, each at the depth of the nearest landmark in the picture.
Markings DescribeView(const Scene& scene, int index) {
  constexpr double kReachPx = 10;
  const View& view = scene.views[index];
  std::vector<std::pair<Eigen::Vector2d, double>> depths;
  for (const auto& [id, landmark] : scene.landmarks) {
    const auto seen = std::ranges::find(landmark.sightings, index, &Sighting::view);
    if (landmark.on_hand || seen == landmark.sightings.end()) continue;
    depths.emplace_back(seen->pixel, (view.cam_from_object * landmark.position).z());
  }
  if (depths.empty()) return {};

  // SIFT doubles its picture again.
  const cv::Mat food = Pixels(view.frame, kFood);
  const cv::Rect box = cv::boundingRect(food);
  if (std::min(box.width, box.height) < 16) return {};
  const double zoom = std::clamp(kFoodSidePx / std::sqrt(box.area()), 0.4, 1.0);
  cv::Mat texture;
  cv::Mat region;
  cv::resize(view.texture(box), texture, {}, zoom, zoom, cv::INTER_AREA);
  cv::resize(food(box), region, {}, zoom, zoom, cv::INTER_NEAREST);
  std::vector<cv::KeyPoint> keypoints;
  cv::Mat descriptors;
  cv::SIFT::create(kKeypointsPerView)
      ->detectAndCompute(texture, Eroded(region, 3), keypoints, descriptors);
  Markings markings;
  for (int i = 0; i < std::ssize(keypoints); ++i) {
    const Eigen::Vector2d pixel = ToEigen(box.tl()) + ToEigen(keypoints[i].pt) / zoom;
    const auto [at, depth] = std::ranges::min(
        depths, {}, [&](const auto& entry) { return (entry.first - pixel).norm(); });
    if ((at - pixel).norm() > kReachPx) continue;
    markings.descriptors.push_back(descriptors.row(i));
    markings.positions.push_back(view.cam_from_object.inverse() *
                                 (view.camera().Unproject(pixel) * depth));
  }
  return markings;
}

std::vector<Markings> Describe(const Scene& scene) {
  std::vector<Markings> views(std::min<std::size_t>(kMaxViews, scene.views.size()));
  ParallelFor(views.size(), [&](int i) {
    views[i] = DescribeView(scene, static_cast<int>(i * scene.views.size() / views.size()));
  });
  std::erase_if(views, [](const Markings& view) { return view.positions.size() < 2; });
  return views;
}

struct Matches {
  std::vector<Eigen::Vector3d> from;
  std::vector<Eigen::Vector3d> to;
};

Matches Match(const std::vector<Markings>& from, const std::vector<Markings>& to) {
  constexpr float kRatio = 0.75F;
  std::vector<Matches> each(from.size());
  ParallelFor(from.size(), [&](int i) {
    const Markings& a = from[i];
    for (const Markings& b : to) {
      std::vector<std::vector<cv::DMatch>> nearest;
      cv::BFMatcher().knnMatch(a.descriptors, b.descriptors, nearest, 2);
      for (const std::vector<cv::DMatch>& two : nearest) {
        if (two[0].distance >= kRatio * two[1].distance) continue;
        each[i].from.push_back(a.positions[two[0].queryIdx]);
        each[i].to.push_back(b.positions[two[0].trainIdx]);
      }
    }
  });
  Matches matches;
  for (const Matches& some : each) {
    matches.from.insert(matches.from.end(), some.from.begin(), some.from.end());
    matches.to.insert(matches.to.end(), some.to.begin(), some.to.end());
  }
  return matches;
}

// The similarity that most matches agree on, by RANSAC. Its scale lies near `expected_scale`.
std::optional<Eigen::Affine3d> Consensus(const Matches& matches, double tolerance,
                                         double expected_scale) {
  if (matches.from.size() < kMinInliers) return std::nullopt;
  const Eigen::Map<const Eigen::Matrix3Xd> from(matches.from[0].data(), 3,
                                                std::ssize(matches.from));
  const Eigen::Map<const Eigen::Matrix3Xd> to(matches.to[0].data(), 3, std::ssize(matches.to));
  const auto fit = [&](const std::vector<int>& chosen) {
    return Eigen::Affine3d(Eigen::umeyama(Eigen::Matrix3Xd(from(Eigen::indexing::all, chosen)),
                                          Eigen::Matrix3Xd(to(Eigen::indexing::all, chosen))));
  };
  const auto inliers = [&](const Eigen::Affine3d& similarity) {
    std::vector<int> found;
    if (!(std::abs(std::log(similarity.linear().col(0).norm() / expected_scale)) < 0.5)) {
      return found;
    }
    for (int i = 0; i < from.cols(); ++i) {
      if ((similarity * matches.from[i] - matches.to[i]).norm() < tolerance) found.push_back(i);
    }
    return found;
  };
  std::mt19937 random(1);
  const auto any = [&] { return static_cast<int>(random() % from.cols()); };
  std::vector<int> best;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<int> found = inliers(fit({any(), any(), any()}));
    if (found.size() > best.size()) best = std::move(found);
  }
  // One marking that was matched in many pairs of views still fixes only one point.
  std::vector<int> distinct;
  for (const int i : best) {
    const auto is_near = [&](int other) { return (to.col(i) - to.col(other)).norm() < tolerance; };
    if (std::ranges::none_of(distinct, is_near)) distinct.push_back(i);
  }
  if (distinct.size() < kMinInliers / 2 || best.size() < kMinInliers) return std::nullopt;
  return fit(best);
}

}  // namespace

std::optional<Eigen::Affine3d> Relocalize(const Scene& earlier, const Scene& later) {
  return Consensus(Match(Describe(later), Describe(earlier)), kTolerance * Radius(earlier),
                   Radius(earlier) / Radius(later));
}

}  // namespace foodtrack
