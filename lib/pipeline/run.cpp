#include "pipeline/run.h"

#include <c10/util/Exception.h>

#include <limits>
#include <utility>

#include "core/fail.h"
#include "core/parallel.h"
#include "core/silence.h"
#include "pipeline/debug_folder.h"
#include "pipeline/guide.h"
#include "pipeline/measure_state.h"
#include "pipeline/stopwatch.h"
#include "pipeline/thinner.h"
#include "pipeline/worker.h"
#include "view/crop.h"

namespace foodtrack {
namespace {

// Just under a fifth of a second, so that the usual frame rates give five a second.
constexpr double kHandStepS = 0.19;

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

std::size_t Bytes(const Frame& frame) {
  return std::size_t{4} * frame.image.width() * frame.image.height();  // With a mask.
}

// A frame passes from worker to worker: hands, then masks, then poses. The networks gain little
// from a second thread, so stages side by side use the cores far better than stages in turn. Each
// stage sees its frames in order, and the result does not depend on their timing.
class PipelineRun final : public Pipeline::Run {
 public:
  PipelineRun(Stages stages, MeasureOptions options, int threads)
      : stages_(std::move(stages)),
        options_(std::move(options)),
        threads_(threads),
        debug_(options_.debug_folder),
        tracking_(threads > 1 ? 1 : 0),
        segmenting_(threads - 1),
        finding_hands_(threads > 1 || options_.live ? 1 : 0) {
    if (stages_.hand_detector) hands_ = stages_.hand_detector->Start();
    if (stages_.segmenter) segmenter_ = stages_.segmenter->Start(options_.target);
    if (stages_.super_resolver) super_resolver_ = stages_.super_resolver->Start();
    tracker_ = stages_.pose_tracker->Start();
    result_.provenance = Describe(stages_, options_);
  }

  void Push(Frame frame) override {
    if (is_finished_) Fail(ErrorCode::kBadInput, "a frame was pushed after the run was finished");
    if (frame.camera_id != 0) return;
    Guarded([&] {
      Admit(frame);
      if (options_.live && !thinner_.Keeps(frame.time_s, BacklogS(), finding_hands_.Fullness())) {
        ++result_.frames_dropped;
        return;
      }
      finding_hands_.Post(
          Bytes(frame), [this, frame] { FindHands(Prepared(frame)); }, frame.time_s);
    });
    PassOnNews();
  }

  Guidance Guide() const override {
    Guidance guidance = guide_.Advise();
    guidance.frames_dropped = result_.frames_dropped;
    return guidance;
  }

  Result Finish() override {
    if (is_finished_) Fail(ErrorCode::kBadInput, "the run was finished already");
    if (result_.frames_read == 0) Fail(ErrorCode::kBadInput, "the recording has no frames");
    is_finished_ = true;
    Guarded([&] { MeasureWhole(Drain()); });
    return result_;
  }

 private:
  void Admit(Frame& frame) {
    frame.index = result_.frames_read;
    frame.Validate();
    if (frame.time_s < last_time_s_) {
      Fail(ErrorCode::kBadInput, "frame {} is at {:g} s, before the last one at {:g} s",
           frame.index, frame.time_s, last_time_s_);
    }
    last_time_s_ = frame.time_s;
    ++result_.frames_read;
  }

  double BacklogS() const {
    return finding_hands_.BacklogS() + segmenting_.BacklogS() + tracking_.BacklogS();
  }

  void PassOnNews() {
    for (const std::string& line : guide_.TakeNews()) {
      if (options_.on_log) options_.on_log(line);
    }
  }

  Frame Prepared(const Frame& stored) {
    Frame frame = Upright(stored);
    if (options_.focal_px) SetFocal(*options_.focal_px, frame);
    if (frame.index == 0) first_focal_px_ = frame.camera.focal_px.x();
    return frame;
  }

  void FindHands(Frame frame) {
    if (hands_ && !frame.hands && frame.time_s - last_hands_s_ >= kHandStepS) {
      frame.hands = Timed(hands_timings_s_, "hands", [&] { return hands_->Push(frame); });
      last_hands_s_ = frame.time_s;
    }
    segmenting_.Post(Bytes(frame), [this, frame] { Segment(frame); }, frame.time_s);
  }

  void Segment(Frame frame) {
    if (!segmenter_) return PassOnMasked({std::move(frame)});
    std::vector<Frame> masked =
        Timed(segment_timings_s_, "segment", [&] { return segmenter_->Push(std::move(frame)); });
    // While the food is sought the tracker has nothing to do, and lends its core.
    segmenting_.UseThreads(masked.empty() ? threads_ : threads_ - 1);
    PassOnMasked(std::move(masked));
  }

  void PassOnMasked(std::vector<Frame> frames) {
    for (Frame& frame : frames) {
      const std::size_t bytes = Bytes(frame);
      const double time_s = frame.time_s;
      tracking_.Post(bytes, [this, frame = std::move(frame)] { Crop(frame); }, time_s);
    }
  }

  void Crop(const Frame& frame) {
    frame.Validate();
    Frame crop = Timed(track_timings_s_, "track", [&] { return cropper_.Crop(frame); });
    guide_.SetInSight(crop.mask.has_value(), frame.time_s);
    if (!crop.mask) return;
    debug_.SaveMask(crop);
    if (!super_resolver_) return Track({std::move(crop)});
    Track(Timed(track_timings_s_, "super_resolve",
                [&] { return super_resolver_->Push(std::move(crop)); }));
  }

  void Track(std::vector<Frame> crops) {
    for (Frame& crop : crops) {
      if (stages_.unposed_depth) {
        const Stopwatch stopwatch(track_timings_s_, "depth");
        const Keyframe window{crop};
        const auto depths = stages_.unposed_depth->Estimate({&window, 1});
        if (depths.size() != 1) {
          Fail(ErrorCode::kBadInput, "the depth estimator gave {} entries for 1 keyframe",
               depths.size());
        }
        crop.depth = depths[0];
      }
      crop.Validate();
      Timed(track_timings_s_, "track", [&] { tracker_->Push(crop); });
      guide_.SetSights(tracker_->Sights());
    }
  }

  std::vector<Trajectory> Drain() {
    Report(options_.on_progress, {"Refining the poses"});
    finding_hands_.Drain();
    if (segmenter_) {
      segmenting_.Post(0, [this] {
        PassOnMasked(Timed(segment_timings_s_, "segment", [&] { return segmenter_->Finish(); }));
      });
    }
    segmenting_.Drain();
    tracking_.Drain();
    PassOnNews();
    if (super_resolver_) {
      Track(Timed(track_timings_s_, "super_resolve", [&] { return super_resolver_->Finish(); }));
    }
    for (Timings* timings_s : {&hands_timings_s_, &segment_timings_s_, &track_timings_s_}) {
      result_.timings_s.merge(*timings_s);
    }
    return Timed(result_.timings_s, "track", [&] { return tracker_->Finish(); });
  }

  // The whole food is the first state that can be measured, unless part was already missing by
  // then.
  void MeasureWhole(const std::vector<Trajectory>& states) {
    Refuse(guide_.has_found_food() ? Status::kTooFewViews : Status::kNoTarget, result_);
    for (const Trajectory& state : states) {
      if (state.lost_a_part) break;
      MeasureState(state, stages_, options_, debug_, result_);
      if (result_.status == Status::kOk) result_.focal_px = first_focal_px_ * state.focal_factor;
      if (result_.status != Status::kTooFewViews) break;
    }
  }

  Stages stages_;
  MeasureOptions options_;
  int threads_;
  DebugFolder debug_;
  foodtrack::Guide guide_;

  // Each group belongs to one thread until the workers are drained. First the caller's.
  Result result_;
  Thinner thinner_;
  double last_time_s_ = -std::numeric_limits<double>::infinity();
  bool is_finished_ = false;

  std::unique_ptr<HandDetector::Run> hands_;
  double first_focal_px_ = 0;
  double last_hands_s_ = -std::numeric_limits<double>::infinity();
  Timings hands_timings_s_;

  std::unique_ptr<Segmenter::Run> segmenter_;
  Timings segment_timings_s_;

  Cropper cropper_;
  std::unique_ptr<SuperResolver::Run> super_resolver_;
  std::unique_ptr<PoseTracker::Run> tracker_;
  Timings track_timings_s_;

  // Last, and against the flow, so that each stops before what it uses is destroyed.
  Worker tracking_;
  Worker segmenting_;
  Worker finding_hands_;
};

}  // namespace

Provenance Describe(const Stages& stages, const MeasureOptions& options) {
  Provenance provenance{std::string(Version()), stages.weights, options.focal_px, options.known};
  if (const auto& point = options.target.point_px) provenance.point_px = {point->x(), point->y()};
  if (const auto& box = options.target.box_px) {
    provenance.box_px = {box->min().x(), box->min().y(), box->max().x(), box->max().y()};
  }
  return provenance;
}

std::unique_ptr<Pipeline::Run> StartRun(const Stages& stages, const MeasureOptions& options) {
  SilenceDependencies();
  return std::make_unique<PipelineRun>(stages, options, cv::getNumThreads());
}

}  // namespace foodtrack
