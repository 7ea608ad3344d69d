#include "track/odometry.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "core/mat.h"
#include "track/adjust.h"
#include "view/grip.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

constexpr int kWindowViews = 5;
// Whenever a bare food pauses, it may go on either way. So every few views, the last are mirrored.
constexpr int kMirrorStep = 4;
constexpr int kMirrorViews = 12;
constexpr int kMinLasting = 12;
constexpr double kMaxGripAgeS = 1.3;

// The depth that a sensor reads over the food, if it read any.
std::optional<double> SensorDistance(const Frame& frame) {
  if (!frame.depth || frame.depth->unit != DepthUnit::kMeters) return std::nullopt;
  const DepthMap& map = *frame.depth;
  std::vector<double> depths;
  for (int y = 0; y < map.depth.height(); ++y) {
    for (int x = 0; x < map.depth.width(); ++x) {
      const Eigen::Vector2d pixel = frame.camera.Project(map.camera.Unproject({x, y}));
      const float depth = map.depth.at(x, y);
      if (depth > 0 && std::isfinite(depth) && LabelAt(frame, pixel) == kFood) {
        depths.push_back(depth);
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
  Reframe(scene, Eigen::Affine3d(Eigen::Scaling(factor)));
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
      if (std::abs(view.frame.time_s - earlier.frame.time_s) > kMaxGripAgeS) break;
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
  turn.angle() *=
      0.8 * std::min(1.5, std::abs(view.frame.time_s - last.frame.time_s) /
                              std::max(1e-3, std::abs(last.frame.time_s - before.frame.time_s)));
  pose.linear() = turn * pose.linear();
  return pose;
}

void StartLandmarks(Scene& scene, const FoodRoom& room) {
  const View& view = scene.views.back();
  const double radius_px = room.largest_px();
  for (const Feature& feature : view.features) {
    const auto [entry, is_new] = scene.landmarks.try_emplace(feature.id);
    if (!is_new) continue;
    Landmark& landmark = entry->second;
    const double inside_px = room.At(ToEigen(feature.pixel));
    const double height_px = std::sqrt(std::max(0.0, inside_px * (2 * radius_px - inside_px)));
    landmark.bulge = 0.8 * height_px / view.camera().focal_px.x();
    landmark.on_hand = feature.on_hand;
    landmark.age = feature.age;
    landmark.sightings = {{static_cast<int>(scene.views.size()) - 1, ToEigen(feature.pixel)}};
    const Eigen::Vector3d ray = view.camera().Unproject(ToEigen(feature.pixel));
    double depth = (1 - landmark.bulge) * view.cam_from_object.translation().z();
    if (scene.is_metric && view.frame.depth) {
      depth = DepthAlong(*view.frame.depth, ray).value_or(depth);
    }
    landmark.position = view.cam_from_object.inverse() * (ray * depth);
  }
}

// From afar, a shape that turns one way looks like its mirror image in depth that turns the other.
// Only perspective and priors tell them apart, and no small step leads from one to the other.
// Both are tried for the views from `options.first_free_view` on.
void AdjustEitherWay(Scene& scene, const AdjustOptions& options) {
  const auto reflection = [](const Eigen::Vector3d& axis) -> Eigen::Matrix3d {
    return Eigen::Matrix3d::Identity() - 2 * axis.normalized() * axis.normalized().transpose();
  };
  const int pivot = options.first_free_view - 1;
  const auto settle = [&](Scene& each) {
    Adjust(each, {.first_free_view = pivot + 1, .tolerance = 3, .iterations = 8});
    return Adjust(each, options);
  };
  const double cost = settle(scene);
  if (scene.is_metric && pivot == 0) return;
  Scene mirrored = scene;
  const Eigen::Matrix3d flip = reflection(scene.views[pivot].position());
  for (View& view : std::span(mirrored.views).subspan(pivot)) {
    view.cam_from_object.linear() =
        reflection(view.cam_from_object.translation()) * view.cam_from_object.linear() * flip;
  }
  for (auto& [id, landmark] : mirrored.landmarks) {
    if (landmark.sightings.front().view >= pivot) landmark.position = flip * landmark.position;
  }
  if (pivot == 0) {
    for (Bead& bead : mirrored.beads) bead.head<3>() = flip * bead.head<3>();
  }
  if (settle(mirrored) < cost) scene = std::move(mirrored);
}

}  // namespace

View MakeView(const Frame& frame, const Disc& disc, const cv::Mat& texture,
              std::vector<Feature> features) {
  View view{.frame = frame, .texture = texture, .features = std::move(features), .disc = disc};
  if (!frame.mask->is_interpolated) {
    view.outline = FindOutline(frame);
    view.silhouette = FindSilhouette(frame);
  }
  for (const Hand& hand : frame.hands.value_or(std::vector<Hand>())) {
    if (Grips(hand, frame)) view.gripping.push_back(hand);
  }
  return view;
}

void AddView(Scene& scene, View view) {
  view.Zoom(scene.focal_factor);
  view.hand_turns = HandTurns(scene, view);
  view.cam_from_object = Predict(scene, view);
  const int index = static_cast<int>(scene.views.size());
  scene.views.push_back(std::move(view));
  AdoptSensorUnit(scene);

  for (const Feature& feature : scene.views.back().features) {
    const auto known = scene.landmarks.find(feature.id);
    if (known != scene.landmarks.end()) {
      known->second.sightings.push_back({index, ToEigen(feature.pixel)});
      known->second.age = std::max(known->second.age, feature.age);
    }
  }
  if (index > 0) {
    Adjust(scene, {.first_free_view = index, .free_landmarks = false, .tolerance = 4});
    // Now and then all views, so that early errors in depth and focal length do not set.
    const AdjustOptions whole{.first_free_view = 1, .free_focal = index >= 16};
    const unsigned count = index + scene.views_dropped;
    if (count >= 8 && count <= 32 && std::has_single_bit(count)) {
      AdjustEitherWay(scene, whole);
    } else if (index > kMirrorViews && count % kMirrorStep == 0 &&
               CountLasting(scene.views.back().features) < kMinLasting) {
      AdjustEitherWay(scene, {.first_free_view = index + 1 - kMirrorViews});
    } else {
      Adjust(scene, {.first_free_view = std::max(1, index + 1 - kWindowViews), .iterations = 6});
    }
  }
  std::erase_if(scene.landmarks,
                [&](const auto& entry) { return entry.second.sightings.size() < 2; });
  const View& added = scene.views.back();
  const FoodRoom room(added.frame);
  StartLandmarks(scene, room);
  if (!added.outline.empty()) Restring(scene.beads, added.frame, room, added.cam_from_object);
}

Scene PoseAgain(const Scene& scene, const Retry& retry) {
  std::map<int, int> ages;
  for (const View& view : scene.views) {
    for (const Feature& feature : view.features) ages[feature.id] = feature.age;
  }
  std::vector<View> views = scene.views;
  if (retry.backward) std::ranges::reverse(views);
  Scene again{.feature_doubt = retry.feature_doubt};
  for (View& view : views) {
    view.Zoom(1 / scene.focal_factor);
    for (Feature& feature : view.features) feature.age = ages[feature.id];
    AddView(again, std::move(view));
  }
  if (!retry.backward) return again;

  const int last = static_cast<int>(again.views.size()) - 1;
  std::ranges::reverse(again.views);
  for (View& view : again.views) {
    for (HandTurn& turn : view.hand_turns) turn.from_view = last - turn.from_view;
  }
  for (auto& [id, landmark] : again.landmarks) {
    for (Sighting& sighting : landmark.sightings) sighting.view = last - sighting.view;
  }
  return again;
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
