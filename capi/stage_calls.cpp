// The built-in stages, and the functions that call any stage alone.
#include "foodtrack/mesh_repair.h"
#include "mesh.h"
#include "options.h"
#include "stage.h"

namespace foodtrack::capi {
namespace {

struct StageRun {
  AnyStage stage;  // Outlives the run, which may refer to it.
  std::variant<std::monostate, std::unique_ptr<HandDetector::Run>, std::unique_ptr<Segmenter::Run>,
               std::unique_ptr<SuperResolver::Run>, std::unique_ptr<PoseTracker::Run>>
      run;
  std::vector<Eigen::Vector3d> sights;  // Those that were lent last.
};

}  // namespace

FOODTRACK_HANDLE(ft_stage_run, StageRun);

namespace {

template <typename Stage, typename... Args>
StageRun Start(const ft_stage* stage, const Args&... args) {
  return {Unwrap(stage), As<Stage>(Unwrap(stage))->Start(args...)};
}

/// Takes the run out of its handle, so that a stage that throws is never called again.
template <typename Stage>
std::unique_ptr<typename Stage::Run> Take(ft_stage_run* handle) {
  StageRun& ours = Unwrap(handle);
  As<Stage>(ours.stage);
  auto run = std::move(std::get<std::unique_ptr<typename Stage::Run>>(ours.run));
  if (!run) Refuse("the {}'s run has finished or failed", KindOf(ours.stage));
  return run;
}

template <typename Stage, typename Work>
void Continue(ft_stage_run* handle, const Work& work) {
  auto run = Take<Stage>(handle);
  work(*run);
  Unwrap(handle).run = std::move(run);
}

FrameList ListOf(std::vector<Frame> frames) {
  FrameList list;
  for (Frame& frame : frames) list.push_back({std::move(frame)});
  return list;
}

template <typename Stage>
ft_status PushFrame(ft_stage_run* handle, const ft_frame* frame, ft_frame_list* done) {
  return Guard([&] {
    const Frame& input = Unwrap(frame).frame;
    FrameList& output = Unwrap(done);
    Continue<Stage>(handle, [&](auto& run) { output = ListOf(run.Push(input)); });
  });
}

template <typename Stage>
ft_status FinishFrames(ft_stage_run* handle, ft_frame_list* done) {
  return Guard([&] {
    FrameList& output = Unwrap(done);
    output = ListOf(Take<Stage>(handle)->Finish());
  });
}

}  // namespace
}  // namespace foodtrack::capi

using namespace foodtrack;
using namespace foodtrack::capi;

void ft_stage_destroy(ft_stage* stage) { Destroy(stage); }

void ft_stage_run_destroy(ft_stage_run* run) { Destroy(run); }

ft_status ft_hand_detector_create(const ft_model_options* options, ft_stage** out) {
  return Create(out, [&] { return AnyStage(CreateHandDetector(From(options))); });
}

ft_status ft_hand_detector_start(const ft_stage* stage, ft_stage_run** out) {
  return Create(out, [&] { return Start<HandDetector>(stage); });
}

ft_status ft_hand_detector_push(ft_stage_run* run, ft_frame* frame) {
  return Guard([&] {
    Frame& ours = Unwrap(frame).frame;
    Continue<HandDetector>(run, [&](auto& detector) { ours.hands = detector.Push(ours); });
  });
}

ft_status ft_segmenter_create(const ft_model_options* options, ft_stage** out) {
  return Create(out, [&] { return AnyStage(CreateSegmenter(From(options))); });
}

ft_status ft_segmenter_start(const ft_stage* stage, const ft_target* target, ft_stage_run** out) {
  return Create(out, [&] { return Start<Segmenter>(stage, From(target)); });
}

ft_status ft_segmenter_push(ft_stage_run* run, const ft_frame* frame, ft_frame_list* done) {
  return PushFrame<Segmenter>(run, frame, done);
}

ft_status ft_segmenter_finish(ft_stage_run* run, ft_frame_list* done) {
  return FinishFrames<Segmenter>(run, done);
}

ft_status ft_super_resolver_start(const ft_stage* stage, ft_stage_run** out) {
  return Create(out, [&] { return Start<SuperResolver>(stage); });
}

ft_status ft_super_resolver_push(ft_stage_run* run, const ft_frame* frame, ft_frame_list* done) {
  return PushFrame<SuperResolver>(run, frame, done);
}

ft_status ft_super_resolver_finish(ft_stage_run* run, ft_frame_list* done) {
  return FinishFrames<SuperResolver>(run, done);
}

ft_status ft_depth_estimator_create_sensor(ft_stage** out) {
  return Create(out, [] { return AnyStage(CreateSensorDepth()); });
}

ft_status ft_depth_estimator_create_stereo(ft_stage** out) {
  return Create(out, [] { return AnyStage(CreateStereoDepth()); });
}

ft_status ft_depth_estimator_estimate(const ft_stage* stage, const ft_frame_list* window,
                                      ft_depth_list* depths) {
  return Guard([&] {
    DepthList& output = Unwrap(depths);
    output = As<DepthEstimator>(Unwrap(stage))->Estimate(Unwrap(window));
  });
}

ft_status ft_pose_tracker_create(ft_stage** out) {
  return Create(out, [] { return AnyStage(CreatePoseTracker()); });
}

ft_status ft_pose_tracker_start(const ft_stage* stage, ft_stage_run** out) {
  return Create(out, [&] { return Start<PoseTracker>(stage); });
}

ft_status ft_pose_tracker_push(ft_stage_run* run, const ft_frame* frame) {
  return Guard([&] {
    const Frame& input = Unwrap(frame).frame;
    Continue<PoseTracker>(run, [&](auto& tracker) { tracker.Push(input); });
  });
}

ft_status ft_pose_tracker_finish(ft_stage_run* run, ft_trajectory_list* states) {
  return Guard([&] {
    std::vector<Trajectory>& output = Unwrap(states);
    output = Take<PoseTracker>(run)->Finish();
  });
}

ft_status ft_pose_tracker_get_sights(ft_stage_run* run, const double** sights, size_t* count) {
  return Guard([&] {
    Require(sights, "sights") = nullptr;
    Require(count, "count") = 0;
    std::vector<Eigen::Vector3d>& held = Unwrap(run).sights;
    Continue<PoseTracker>(run, [&](auto& tracker) { held = tracker.Sights(); });
    if (!held.empty()) *sights = held.front().data();
    *count = held.size();
  });
}

ft_status ft_reconstructor_create(ft_stage** out) {
  return Create(out, [] { return AnyStage(CreateReconstructor()); });
}

ft_status ft_reconstructor_reconstruct(const ft_stage* stage, const ft_trajectory* trajectory,
                                       const ft_depth_list* depths, ft_surface* surface) {
  return Guard([&] {
    Surface& output = Unwrap(surface);
    output =
        As<Reconstructor>(Unwrap(stage))
            ->Reconstruct(Unwrap(trajectory), depths != nullptr ? Unwrap(depths) : DepthList());
  });
}

ft_status ft_scaler_create(ft_stage** out) {
  return Create(out, [] { return AnyStage(CreateScaler()); });
}

ft_status ft_scaler_estimate(const ft_stage* stage, const ft_trajectory* trajectory,
                             const ft_mesh* mesh, const ft_known_sizes* known, ft_scale* scale) {
  return Guard([&] {
    Scale& output = Unwrap(scale);
    const Mesh solid = From(mesh);
    ValidateMesh(solid);
    output = As<Scaler>(Unwrap(stage))
                 ->Estimate(Unwrap(trajectory), solid, From(known))
                 .value_or(Scale());
  });
}
