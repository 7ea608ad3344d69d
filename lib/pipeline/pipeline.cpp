#include "foodtrack/pipeline.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fail.h"
#include "pipeline/run.h"
#include "pipeline/stopwatch.h"

namespace foodtrack {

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
  return StartRun(stages_, options);
}

Provenance Pipeline::Describe(const MeasureOptions& options) const {
  return foodtrack::Describe(stages_, options);
}

Result Pipeline::Measure(FrameSource& recording, const MeasureOptions& options) const {
  if (options.live) {
    Fail(ErrorCode::kBadInput,
         "live is for frames that you push from a camera; a recording would lose most of its "
         "frames");
  }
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
