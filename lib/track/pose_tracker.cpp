#include "foodtrack/pose_tracker.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/parallel.h"
#include "core/silence.h"
#include "track/agreement.h"
#include "track/assemble.h"
#include "track/feature_tracker.h"
#include "track/odometry.h"
#include "track/pacer.h"
#include "track/scene.h"
#include "track/thin.h"

namespace foodtrack {
namespace {

constexpr double kMaxGapS = 0.5;  // Out of sight for longer, the food may have been bitten.
constexpr double kMinViewStepS = 0.12;
constexpr double kMinChange = 0.02;  // Of the food's radius. With less, a view shows nothing new.

// The trusted views from `first` up to `end`.
Trajectory ToTrajectory(const Scene& scene, int first, int end) {
  Trajectory trajectory{.focal_factor = scene.focal_factor,
                        .lost_a_part = scene.lost_a_part || first > 0};
  const std::vector<bool> trusted = TrustedViews(scene, first, end);
  std::map<int, int> keyframe_of;
  for (int i = first; i < end; ++i) {
    if (!trusted[i - first]) continue;
    keyframe_of[i] = static_cast<int>(trajectory.keyframes.size());
    trajectory.keyframes.push_back({scene.views[i].frame, scene.views[i].cam_from_object});
    trajectory.tracked_frames += scene.views[i].frames;
  }
  for (const auto& [id, landmark] : scene.landmarks) {
    SurfacePoint point{landmark.position};
    for (const auto& [view, pixel] : landmark.sightings) {
      if (keyframe_of.contains(view)) point.sightings.push_back({keyframe_of[view], pixel});
    }
    if (!landmark.on_hand && point.sightings.size() >= 3) {
      trajectory.points.push_back(std::move(point));
    }
  }
  return trajectory;
}

// Appends a trajectory for each shape that the food had in these views.
void AddStates(const Scene& scene, int first, int end, std::vector<Trajectory>& states) {
  if (const auto bite = FindBite(std::span(scene.views).subspan(first, end - first))) {
    AddStates(scene, first, first + *bite, states);
    AddStates(scene, first + *bite, end, states);
  } else {
    states.push_back(ToTrajectory(scene, first, end));
  }
}

// How far the food's features have moved against each other since a view, in its pixels. A shift of
// the whole food does not count.
double Change(const View& view, const Camera& camera, std::span<const Feature> features) {
  Eigen::Matrix2Xd moves(2, features.size());
  int count = 0;
  for (const Feature& now : features) {
    const auto then = std::ranges::lower_bound(view.features, now.id, {}, &Feature::id);
    if (now.on_hand || then == view.features.end() || then->id != now.id) continue;
    moves.col(count++) =
        view.camera().Project(camera.Unproject(ToEigen(now.pixel))) - ToEigen(then->pixel);
  }
  if (count < 20) return view.disc.radius_px;
  moves.conservativeResize(2, count);
  return (moves.colwise() - moves.rowwise().mean()).colwise().norm().mean();
}

class TrackerRun final : public PoseTracker::Run {
 public:
  void Push(const Frame& frame) override {
    const WithoutIpp without_ipp;
    if (!frame.mask) return;
    for (const PacedFrame& paced : pacer_.Push(frame)) Follow(paced);
  }

  std::vector<Eigen::Vector3d> Sights() const override {
    if (stretches_.empty()) return {};
    const std::vector<View>& views = stretches_.back().back().views;
    std::vector<Eigen::Vector3d> sights;
    sights.reserve(views.size());
    for (const View& view : views) {
      sights.emplace_back(views.back().cam_from_object.linear() * -view.position().normalized());
    }
    return sights;
  }

  std::vector<Trajectory> Finish() override {
    const WithoutIpp without_ipp;
    for (const PacedFrame& paced : pacer_.Finish()) Follow(paced);
    std::vector<Scene> states;
    for (std::vector<Scene>& stretch : stretches_) {
      std::optional<Scene> scene = Assemble(std::move(stretch));
      if (scene && (states.empty() || !Recover(states.back(), *scene))) {
        states.push_back(*std::move(scene));
      }
    }
    std::vector<Trajectory> trajectories;
    for (const Scene& scene : states) AddStates(scene, 0, std::ssize(scene.views), trajectories);
    return trajectories;
  }

 private:
  void Follow(const PacedFrame& paced) {
    const Frame& frame = paced.frame;
    const Disc disc = FoodDisc(frame);
    if (disc.radius_px == 0) return;
    if (stretches_.empty() || frame.time_s - last_seen_s_ > kMaxGapS) {
      stretches_.emplace_back(1);
      features_.Forget();
    }
    last_seen_s_ = frame.time_s;
    features_.Track(frame, disc);
    if (IsJump(disc)) {
      stretches_.back().emplace_back();
      features_.Forget();
    }

    Scene& scene = stretches_.back().back();
    if (!IsNewView(scene, paced)) {
      if (!scene.views.empty()) scene.views.back().frames += paced.frames;
      return;
    }
    features_.Replenish();
    AddView(scene, MakeView(frame, disc, features_.texture(), features_.features()));
    scene.views.back().frames = paced.frames;
    Thin(stretches_);
  }

  // Whether nearly all features were lost at once, as at a jerk or where frames are missing. A bare
  // food loses its few all the time, so there its size in the picture must have leapt too.
  bool IsJump(const Disc& disc) {
    constexpr double kMinKept = 13;
    constexpr double kMinLasting = 4;
    constexpr double kMaxLeap = 0.2;  // Of the food's radius.
    const double kept = features_.features().size();
    const double leap_px = std::abs(disc.radius_px - last_disc_.radius_px);
    const bool jump = kept < kMinKept && kept < 0.2 * usually_kept_ &&
                      (usually_lasting_ > kMinLasting || leap_px > kMaxLeap * disc.radius_px);
    usually_kept_ += 0.2 * (kept - usually_kept_);
    usually_lasting_ += 0.2 * (CountLasting(features_.features()) - usually_lasting_);
    last_disc_ = disc;
    return jump && !stretches_.back().back().views.empty();
  }

  bool IsNewView(const Scene& scene, const PacedFrame& paced) const {
    const Frame& frame = paced.frame;
    // A carried mask cannot be trusted across a jump.
    if (scene.views.empty()) return !frame.mask->is_interpolated;
    const View& last = scene.views.back();
    if (features_.features().size() < last.features.size() / 2) return true;
    if (!paced.is_due) return false;
    if (last.outline.empty() && !frame.mask->is_interpolated) return true;
    Camera camera = frame.camera;
    camera.focal_px *= scene.focal_factor;
    return frame.time_s - last.frame.time_s > kMinViewStepS &&
           Change(last, camera, features_.features()) > kMinChange * last.disc.radius_px;
  }

  Pacer pacer_;
  FeatureTracker features_;
  std::vector<std::vector<Scene>> stretches_;  // In each, the food stayed in sight.
  Disc last_disc_;
  double usually_kept_ = 0;
  double usually_lasting_ = 0;
  double last_seen_s_ = 0;
};

class FeatureAndOutlineTracker final : public PoseTracker {
 public:
  std::unique_ptr<Run> Start() const override { return std::make_unique<TrackerRun>(); }
};

}  // namespace

std::shared_ptr<PoseTracker> CreatePoseTracker() {
  SilenceDependencies();
  return std::make_shared<FeatureAndOutlineTracker>();
}

}  // namespace foodtrack
