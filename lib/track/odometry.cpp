#include "track/odometry.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/mat.h"
#include "track/adjust.h"
#include "track/tune.h"
#include "view/grip.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

constexpr int kWindowViews = 5;
constexpr double kMaxGripAgeS = 1.3;

// The depth that a sensor reads over the food, if it read any.
std::optional<double> SensorDistance(const Frame& frame) {
  if (!frame.depth || frame.depth->unit != DepthUnit::kMeters) return std::nullopt;
  const DepthMap& map = *frame.depth;
  std::vector<double> depths;
  for (int y = 0; y < map.depth.height(); ++y) {
    for (int x = 0; x < map.depth.width(); ++x) {
      const Eigen::Vector2d pixel = frame.camera.Project(map.camera.Unproject({x, y}));
      if (map.depth.at(x, y) > 0 && LabelAt(frame, pixel) == kFood) {
        depths.push_back(map.depth.at(x, y));
      }
    }
  }
  return depths.size() < 10 ? std::nullopt : std::optional(Median(std::move(depths)));
}

// The first readings of a sensor set the scene's unit.
void AdoptSensorUnit(Scene& scene) {
  const View& view = scene.views.back();
  const auto distance = scene.is_metric ? std::nullopt : SensorDistance(view.frame);
  if (!distance) return;
  const double bulge = 0.6 * view.disc.radius_px / view.camera().focal_px.x();
  const double factor = *distance * (1 + bulge) / view.cam_from_object.translation().z();
  for (View& each : scene.views) each.cam_from_object.translation() *= factor;
  for (auto& [id, landmark] : scene.landmarks) landmark.position *= factor;
  scene.is_metric = true;
}

// A hand that keeps its grip turns with the food, which helps where the food shows no markings.
std::vector<HandTurn> HandTurns(const Scene& scene, const View& view) {
  constexpr double kMaxChangeOfShape = 0.25;
  std::vector<HandTurn> turns;
  for (const Hand& hand : view.gripping) {
    const auto now = JointsInCamera(hand, view.camera());
    for (int index = std::ssize(scene.views) - 1; index >= 0; --index) {
      const View& earlier = scene.views[index];
      if (view.frame.time_s - earlier.frame.time_s > kMaxGripAgeS) break;
      if (!earlier.frame.hands) continue;
      const auto same = std::ranges::find(earlier.gripping, hand.id, &Hand::id);
      if (same == earlier.gripping.end()) break;
      const auto then = JointsInCamera(*same, earlier.camera());
      const Eigen::Affine3d motion(Eigen::umeyama(then, now));
      const double change =
          (motion * then - now).norm() / (now.colwise() - now.rowwise().mean()).norm();
      if (change < kMaxChangeOfShape) turns.push_back({index, motion.rotation()});
    }
  }
  return turns;
}

// The food keeps turning as it did, at the same distance, about the middle of its mask.
Rigid3d Predict(const Scene& scene, const View& view) {
  Rigid3d pose = Rigid3d::Identity();
  const Eigen::Vector3d ray = view.camera().Unproject(view.disc.centre_px);
  pose.translation() = ray;
  if (scene.views.empty()) return pose;
  const View& last = scene.views.back();
  pose = last.cam_from_object;
  pose.translation() +=
      (ray - last.camera().Unproject(last.disc.centre_px)) * pose.translation().z();
  if (scene.views.size() < 2) return pose;
  const View& before = scene.views[scene.views.size() - 2];
  Eigen::AngleAxisd turn(last.cam_from_object.linear() *
                         before.cam_from_object.linear().transpose());
  turn.angle() *= 0.8 * std::min(1.5, (view.frame.time_s - last.frame.time_s) /
                                          std::max(1e-3, last.frame.time_s - before.frame.time_s));
  pose.linear() = turn * pose.linear();
  return pose;
}

void StartLandmarks(Scene& scene, std::span<const Feature> features) {
  const View& view = scene.views.back();
  const cv::Mat inside = DistanceInside(Eroded(Pixels(view.frame, kFood), 1));
  double radius_px = 0;
  cv::minMaxLoc(inside, nullptr, &radius_px);
  for (const Feature& feature : features) {
    const auto [entry, is_new] = scene.landmarks.try_emplace(feature.id);
    if (!is_new) continue;
    Landmark& landmark = entry->second;
    const double inside_px = Bilinear(inside, feature.pixel.x, feature.pixel.y);
    const double height_px = std::sqrt(std::max(0.0, inside_px * (2 * radius_px - inside_px)));
    landmark.bulge = 0.8 * height_px / view.camera().focal_px.x();
    landmark.on_hand = feature.on_hand;
    landmark.sightings = {{static_cast<int>(scene.views.size()) - 1, ToEigen(feature.pixel)}};
    const Eigen::Vector3d ray = view.camera().Unproject(ToEigen(feature.pixel));
    double depth = (1 - landmark.bulge) * view.cam_from_object.translation().z();
    if (scene.is_metric && view.frame.depth)
      depth = DepthAlong(*view.frame.depth, ray).value_or(depth);
    landmark.position = view.cam_from_object.inverse() * (ray * depth);
  }
}

}  // namespace

void AddView(Scene& scene, const Frame& frame, const cv::Mat& texture,
             std::span<const Feature> features) {
  View view{.frame = frame, .texture = texture, .disc = FoodDisc(frame)};
  view.Zoom(scene.focal_factor);
  if (!frame.mask->is_interpolated) view.outline = FindOutline(frame);
  for (const Hand& hand : frame.hands.value_or(std::vector<Hand>())) {
    if (Grips(hand, frame)) view.gripping.push_back(hand);
  }
  view.hand_turns = HandTurns(scene, view);
  view.cam_from_object = Predict(scene, view);
  const int index = static_cast<int>(scene.views.size());
  scene.views.push_back(std::move(view));
  AdoptSensorUnit(scene);

  for (const Feature& feature : features) {
    const auto known = scene.landmarks.find(feature.id);
    if (known != scene.landmarks.end()) {
      known->second.sightings.push_back({index, ToEigen(feature.pixel)});
    }
  }
  if (index > 0) {
    Adjust(scene, {.first_free_view = index, .free_landmarks = false, .tolerance = 4});
    // Now and then all views, so that early errors in depth and focal length do not set.
    const bool whole = index >= 8 && std::has_single_bit(static_cast<unsigned>(index));
    Adjust(scene, {.first_free_view = whole ? 1 : std::max(1, index + 1 - kWindowViews),
                   .free_focal = whole && index >= 16,
                   .iterations = whole ? 10 : 6});
  }
  std::erase_if(scene.landmarks,
                [&](const auto& entry) { return entry.second.sightings.size() < 2; });
  StartLandmarks(scene, features);
}

void DropOutliers(Scene& scene, double max_error_px) {
  for (auto& [id, landmark] : scene.landmarks) {
    std::erase_if(landmark.sightings, [&](const Sighting& sighting) {
      const View& view = scene.views[sighting.view];
      const Eigen::Vector3d in_cam = view.cam_from_object * landmark.position;
      return in_cam.z() <= 0 ||
             (view.camera().Project(in_cam) - sighting.pixel).norm() > max_error_px;
    });
  }
  std::erase_if(scene.landmarks,
                [](const auto& entry) { return entry.second.sightings.size() < 2; });
}

}  // namespace foodtrack
