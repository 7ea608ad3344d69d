#include "foodtrack/pose_tracker.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/parallel.h"
#include "track/adjust.h"
#include "track/feature_tracker.h"
#include "track/odometry.h"
#include "track/relocalize.h"
#include "track/rematch.h"
#include "track/scene.h"
#include "track/tune.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

constexpr double kMaxGapS = 0.5;  // Out of sight for longer, the food may have turned any way.
constexpr double kMinViewStepS = 0.12;
constexpr int kMinViews = 4;

void Refine(Scene& scene) {
  Adjust(scene, {.free_focal = true, .tolerance = 2, .iterations = 12});
  if (Tune("REM", 1))
    for (const int radius_px : {8, 4}) {
      DropOutliers(scene, 4);
      Rematch(scene, radius_px);
      Adjust(scene, {.free_focal = true, .tolerance = radius_px / 4.0, .iterations = 8});
    }
  DropOutliers(scene, 2);
}

Trajectory ToTrajectory(const Scene& scene) {
  Trajectory trajectory{.focal_factor = scene.focal_factor, .lost_a_part = scene.lost_a_part};
  for (const View& view : scene.views) {
    trajectory.keyframes.push_back({view.frame, view.cam_from_object});
    trajectory.tracked_frames += view.frames;
  }
  for (const auto& [id, landmark] : scene.landmarks) {
    if (landmark.on_hand || landmark.sightings.size() < 3) continue;
    SurfacePoint& point = trajectory.points.emplace_back();
    point.position = landmark.position;
    for (const Sighting& s : landmark.sightings) point.sightings.push_back({s.view, s.pixel});
  }
  if (Tune("VERB", 0)) {
    for (double e : OutlineErrors(scene)) printf("%.1f ", e);
    printf("\n");
  }
  return trajectory;
}

class TrackerRun final : public PoseTracker::Run {
 public:
  void Push(const Frame& frame) override {
    const WithoutIpp without_ipp;
    if (!frame.mask || FoodDisc(frame).radius_px == 0) return;
    if (scenes_.empty() || frame.time_s - last_seen_s_ > kMaxGapS) {
      scenes_.emplace_back();
      features_.Forget();
    }
    last_seen_s_ = frame.time_s;
    Scene& scene = scenes_.back();
    features_.Track(frame);
    if (!scene.views.empty() && !IsNewView(scene, frame)) {
      ++scene.views.back().frames;
      return;
    }
    features_.Replenish();
    AddView(scene, frame, features_.texture(), features_.features());
    features_at_view_ = features_.features().size();
  }

  std::vector<Trajectory> Finish() override {
    const WithoutIpp without_ipp;
    std::vector<Scene> states;
    for (Scene& scene : scenes_) {
      if (scene.views.size() < kMinViews) continue;
      Refine(scene);
      if (!states.empty() && Relocalize(states.back(), scene)) {
        scene.lost_a_part = LostAPart(states.back(), scene);
        if (Tune("VERB", 0)) printf("reloc lost=%d\n", scene.lost_a_part);
        if (!scene.lost_a_part) {
          Join(states.back(), std::move(scene));
          Refine(states.back());
          continue;
        }
      }
      states.push_back(std::move(scene));
    }
    std::vector<Trajectory> trajectories;
    std::ranges::transform(states, std::back_inserter(trajectories), ToTrajectory);
    return trajectories;
  }

 private:
  bool IsNewView(const Scene& scene, const Frame& frame) const {
    const View& last = scene.views.back();
    const bool fading = features_.features().size() < Tune("FADE", 0.5) * features_at_view_;
    if (frame.mask->is_interpolated) return fading;
    return fading || last.outline.empty() || frame.time_s - last.frame.time_s > kMinViewStepS;
  }

  FeatureTracker features_;
  std::vector<Scene> scenes_;
  std::size_t features_at_view_ = 0;
  double last_seen_s_ = 0;
};

class FeatureAndOutlineTracker final : public PoseTracker {
 public:
  std::unique_ptr<Run> Start() const override { return std::make_unique<TrackerRun>(); }
};

}  // namespace

std::shared_ptr<PoseTracker> CreatePoseTracker() {
  return std::make_shared<FeatureAndOutlineTracker>();
}

}  // namespace foodtrack
