#include "foodtrack/pipeline.h"

#include <c10/util/Exception.h>
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/fail.h"
#include "core/parallel.h"
#include "pipeline/debug_folder.h"
#include "pipeline/measure_state.h"
#include "pipeline/stopwatch.h"
#include "view/crop.h"

namespace foodtrack {
namespace {

// Just under a fifth of a second, so that the usual frame rates give five a second.
constexpr double kHandStepS = 0.19;

Provenance Describe(const Stages& stages, const MeasureOptions& options) {
  Provenance provenance{std::string(Version()), stages.weights, options.focal_px, options.known};
  if (const auto& point = options.target.point_px) provenance.point_px = {point->x(), point->y()};
  if (const auto& box = options.target.box_px) {
    provenance.box_px = {box->min().x(), box->min().y(), box->max().x(), box->max().y()};
  }
  return provenance;
}

void SetFocal(double focal_px, Frame& frame) {
  const double factor = focal_px / frame.camera.focal_px.x();
  frame.camera.focal_px *= factor;
  frame.camera.focal_is_guess = false;
  frame.camera.Validate();
  if (frame.depth) frame.depth->camera.focal_px *= factor;
}

// Reports the faults of dependencies as our own error. A caller's own exceptions pass through.
template <typename Work>
auto Guarded(const Work& work) {
  const WithoutIpp without_ipp;
  try {
    return work();
  } catch (const cv::Exception& error) {
    Fail(ErrorCode::kInternal, "{}", error.what());
  } catch (const c10::Error& error) {
    Fail(ErrorCode::kInternal, "{}", error.what_without_backtrace());
  }
}

class PipelineRun final : public Pipeline::Run {
 public:
  PipelineRun(Stages stages, MeasureOptions options)
      : stages_(std::move(stages)), options_(std::move(options)), debug_(options_.debug_folder) {
    if (stages_.hand_detector) hands_ = stages_.hand_detector->Start();
    if (stages_.segmenter) segmenter_ = stages_.segmenter->Start(options_.target);
    if (stages_.super_resolver) super_resolver_ = stages_.super_resolver->Start();
    tracker_ = stages_.pose_tracker->Start();
    result_.provenance = Describe(stages_, options_);
  }

  void Push(Frame frame) override {
    if (!tracker_) Fail(ErrorCode::kBadInput, "a frame was pushed after the run was finished");
    if (frame.camera_id != 0) return;
    Guarded([&] { Segment(Admit(std::move(frame))); });
  }

  Result Finish() override {
    if (!tracker_) Fail(ErrorCode::kBadInput, "the run was finished already");
    if (result_.frames_read == 0) Fail(ErrorCode::kBadInput, "the recording has no frames");
    Guarded([&] { MeasureWhole(Drain()); });
    return std::move(result_);
  }

 private:
  Frame Admit(Frame frame) {
    frame.index = result_.frames_read;
    frame.Validate();
    if (frame.time_s < last_time_s_) {
      Fail(ErrorCode::kBadInput, "frame {} is at {:g} s, before the last one at {:g} s",
           frame.index, frame.time_s, last_time_s_);
    }
    frame = Upright(frame);
    if (options_.focal_px) SetFocal(*options_.focal_px, frame);
    if (frame.index == 0) first_focal_px_ = frame.camera.focal_px.x();
    last_time_s_ = frame.time_s;
    ++result_.frames_read;
    return frame;
  }

  void Segment(Frame frame) {
    if (hands_ && !frame.hands && frame.time_s - last_hands_s_ >= kHandStepS) {
      frame.hands = Timed(result_.timings_s, "hands", [&] { return hands_->Push(frame); });
      last_hands_s_ = frame.time_s;
    }
    if (!segmenter_) return Crop({std::move(frame)});
    Crop(Timed(result_.timings_s, "segment", [&] { return segmenter_->Push(std::move(frame)); }));
  }

  void Crop(const std::vector<Frame>& frames) {
    for (const Frame& frame : frames) {
      frame.Validate();
      Frame crop = Timed(result_.timings_s, "track", [&] { return cropper_.Crop(frame); });
      if (!crop.mask) continue;
      found_target_ = true;
      debug_.SaveMask(crop);
      if (!super_resolver_) {
        Track({std::move(crop)});
        continue;
      }
      Track(Timed(result_.timings_s, "super_resolve",
                  [&] { return super_resolver_->Push(std::move(crop)); }));
    }
  }

  void Track(std::vector<Frame> crops) {
    for (Frame& crop : crops) {
      if (stages_.unposed_depth) {
        const Stopwatch stopwatch(result_.timings_s, "depth");
        const Keyframe window{crop};
        const auto depths = stages_.unposed_depth->Estimate({&window, 1});
        if (depths.size() != 1)
          Fail(ErrorCode::kBadInput, "the depth estimator gave {} entries for 1 keyframe",
               depths.size());
        crop.depth = depths[0];
      }
      crop.Validate();
      Timed(result_.timings_s, "track", [&] { tracker_->Push(crop); });
    }
  }

  std::vector<Trajectory> Drain() {
    Report(options_.on_progress, {"Refining the poses"});
    if (segmenter_) Crop(Timed(result_.timings_s, "segment", [&] { return segmenter_->Finish(); }));
    if (super_resolver_) {
      Track(Timed(result_.timings_s, "super_resolve", [&] { return super_resolver_->Finish(); }));
    }
    const std::unique_ptr<PoseTracker::Run> tracker = std::move(tracker_);
    return Timed(result_.timings_s, "track", [&] { return tracker->Finish(); });
  }

  // The whole food is the first state that can be measured, unless part was already missing by
  // then.
  void MeasureWhole(const std::vector<Trajectory>& states) {
    Refuse(found_target_ ? Status::kTooFewViews : Status::kNoTarget, result_);
    for (const Trajectory& state : states) {
      if (state.lost_a_part) break;
      MeasureState(state, stages_, options_, debug_, result_);
      if (result_.status == Status::kOk) result_.focal_px = first_focal_px_ * state.focal_factor;
      if (result_.status != Status::kTooFewViews) break;
    }
  }

  Stages stages_;
  MeasureOptions options_;
  DebugFolder debug_;
  std::unique_ptr<HandDetector::Run> hands_;
  std::unique_ptr<Segmenter::Run> segmenter_;
  Cropper cropper_;
  std::unique_ptr<SuperResolver::Run> super_resolver_;
  std::unique_ptr<PoseTracker::Run> tracker_;  // Null once finished.
  Result result_;
  double first_focal_px_ = 0;
  double last_time_s_ = -std::numeric_limits<double>::infinity();
  double last_hands_s_ = -std::numeric_limits<double>::infinity();
  bool found_target_ = false;
};

}  // namespace

void MeasureOptions::Validate() const {
  known.Validate();
  if (focal_px && !(*focal_px > 0 && std::isfinite(*focal_px))) {
    Fail(ErrorCode::kBadInput, "focal_px is {:g}, but must be a positive number of pixels",
         *focal_px);
  }
  if (target.point_px && target.box_px) {
    Fail(ErrorCode::kBadInput, "give the target as a point or as a box, not both");
  }
  if (target.point_px && !target.point_px->allFinite()) {
    Fail(ErrorCode::kBadInput, "the target's point is not a pair of numbers");
  }
  if (target.box_px &&
      !(target.box_px->sizes().allFinite() && target.box_px->sizes().minCoeff() > 0)) {
    Fail(ErrorCode::kBadInput,
         "the target's box must run from its top left to its bottom right corner");
  }
}

Pipeline::Pipeline(Stages stages) : stages_(std::move(stages)) {
  if (!stages_.pose_tracker || !stages_.reconstructor || !stages_.scaler) {
    Fail(ErrorCode::kBadInput, "a pipeline needs a pose_tracker, a reconstructor and a scaler");
  }
}

std::unique_ptr<Pipeline::Run> Pipeline::Start(const MeasureOptions& options) const {
  options.Validate();
  if (!stages_.segmenter && (options.target.point_px || options.target.box_px)) {
    Fail(ErrorCode::kBadInput, "a point or a box needs a segmenter");
  }
  return std::make_unique<PipelineRun>(stages_, options);
}

Result Pipeline::Measure(FrameSource& recording, const MeasureOptions& options) const {
  const std::unique_ptr<Run> run = Start(options);
  const std::optional<std::int64_t> expected = recording.ExpectedFrames();
  Timings timings_s;
  for (std::int64_t count = 0;; ++count) {
    Progress progress{"Following the food"};
    if (expected > 0) progress.fraction = std::min(1.0, static_cast<double>(count) / *expected);
    Report(options.on_progress, progress);
    std::optional<Frame> frame = Timed(timings_s, "read", [&] { return recording.Next(); });
    if (!frame) break;
    run->Push(*std::move(frame));
  }
  Result result = run->Finish();
  result.timings_s.merge(timings_s);
  return result;
}

}  // namespace foodtrack
