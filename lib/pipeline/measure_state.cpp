#include "pipeline/measure_state.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/fail.h"
#include "foodtrack/mesh_repair.h"
#include "pipeline/stopwatch.h"
#include "view/coverage.h"
#include "view/hull.h"
#include "view/pixels.h"
#include "view/surface.h"

namespace foodtrack {
namespace {

constexpr int kMinKeyframes = 6;
constexpr double kMinCoverage = 0.39;  // A turn by 60 degrees.
constexpr double kMinSeenFraction = 0.5;
constexpr double kWellSeenFraction = 0.9;
constexpr double kMaxOutlineError = 0.08;
constexpr double kGoodOutlineError = 0.03;
constexpr double kWideScaleSigma = 0.04;
constexpr double kMaxConflictSigma = 0.25;  // The volume would be open by a factor of four.
constexpr double kSigmasFor95 = 1.96;

void CheckTrajectory(const Trajectory& trajectory) {
  for (const Keyframe& keyframe : trajectory.keyframes) {
    keyframe.frame.Validate();
    if (!keyframe.cam_from_object || !keyframe.frame.mask) {
      Fail(ErrorCode::kBadInput, "the tracker's keyframe {} lacks a pose or a mask",
           keyframe.frame.index);
    }
  }
}

// The lines of sight, in the frame of the last keyframe's camera.
std::vector<Eigen::Vector3d> SightsOf(const Trajectory& trajectory) {
  std::vector<Eigen::Vector3d> sights;
  for (const auto& [frame, cam_from_object] : trajectory.keyframes) {
    const Eigen::Vector3d middle = frame.camera.Unproject(FoodDisc(frame).centre_px);
    sights.emplace_back(trajectory.keyframes.back().cam_from_object->linear() *
                        cam_from_object->linear().transpose() * middle.normalized());
  }
  return sights;
}

// What would show more of the food.
std::string ShowMore(const Trajectory& trajectory, std::span<const Eigen::Vector3d> sights) {
  if (Coverage(sights) > kWellSeenFraction)
    return "Pass the food to the other hand, to show what the fingers hide.";
  return fmt::format("Turn the food on from how it was held at {:.1f} s, to show its {}.",
                     trajectory.keyframes.back().frame.time_s, UnseenSide(sights));
}

std::vector<std::string> Hints(const Surface& surface, const Scale& scale,
                               std::string_view show_more) {
  std::vector<std::string> hints;
  if (surface.seen_fraction < kWellSeenFraction) {
    hints.push_back(fmt::format("{:.0f}% of the surface was never seen. {}",
                                100 * (1 - surface.seen_fraction), show_more));
  }
  if (surface.outline_error > kGoodOutlineError) {
    hints.emplace_back(
        "The views agree only roughly. Turn the food more slowly, in good light, without squeezing "
        "it.");
  }
  if (scale.conflict) {
    hints.emplace_back(
        "The sources of size disagree, which widens the interval. Check any length that you gave, "
        "and its unit.");
  } else if (scale.sigma > kWideScaleSigma) {
    hints.emplace_back(
        "The size rests on the hand. The food's longest length, or a recording with depth, gives a "
        "much narrower interval.");
  }
  return hints;
}

std::string DescribeConflict(const Scale& scale, const Mesh& mesh) {
  const auto [from, to] = FurthestVertices(mesh);
  std::string message = "The sources of size contradict each other. The food's length would be";
  for (const ScaleEvidence& piece : scale.evidence) {
    message += fmt::format(" {:.0f} mm by {},", 1000 * piece.meters_per_unit * (to - from).norm(),
                           piece.source);
  }
  message.back() = '.';
  return message + " Check any length that you gave, and its unit.";
}

ShapeState ToState(const Trajectory& trajectory, const Surface& surface, RepairResult solid,
                   const Scale& scale) {
  const double volume_ml = *VolumeMl(solid, scale.meters_per_unit);
  // Volume goes with the cube of size, and its errors multiply.
  const double factor = std::exp(kSigmasFor95 * std::hypot(3 * scale.sigma, surface.volume_sigma));
  if (!(volume_ml > 0) || !std::isfinite(volume_ml * factor)) {
    Fail(ErrorCode::kBadInput,
         "the stages gave a scale of {:g} with sigma {:g}, and a volume sigma of {:g}",
         scale.meters_per_unit, scale.sigma, surface.volume_sigma);
  }
  for (Eigen::Vector3d& vertex : solid.mesh.vertices) vertex *= scale.meters_per_unit;
  return {.start_s = trajectory.keyframes.front().frame.time_s,
          .end_s = trajectory.keyframes.back().frame.time_s,
          .volume_ml = volume_ml,
          .volume_interval_ml = {volume_ml / factor, volume_ml * factor},
          .dimensions_mm = 1000 * Extents(solid.mesh),
          .seen_fraction = surface.seen_fraction,
          .mesh = std::move(solid.mesh)};
}

const char* Advice(Status status) {
  switch (status) {
    case Status::kNoTarget:
      return "Nothing held in a hand was found. Hold the food in view and turn it, or mark it with "
             "a point or a box.";
    case Status::kTooFewViews:
      return "Too little of the food was seen. Keep it in view, and turn it slowly to show every "
             "side before the first bite.";
    case Status::kTrackingFailed:
      return "The views do not fit one rigid shape. Turn the food more slowly, in good light, "
             "without squeezing it.";
    case Status::kNoScale:
      return "Nothing gives the real size. Give the food's longest length, record depth, or keep "
             "the whole hand in view.";
    case Status::kOk:
      break;
  }
  return "";
}

}  // namespace

void Refuse(Status status, Result& result) {
  result.status = status;
  result.message = Advice(status);
  result.hints.clear();
}

void MeasureState(const Trajectory& trajectory, const Stages& stages, const MeasureOptions& options,
                  const DebugFolder& debug, Result& result) {
  CheckTrajectory(trajectory);
  result.frames_tracked = trajectory.tracked_frames;
  debug.SaveTracks(trajectory);
  if (std::ranges::count_if(trajectory.keyframes, CanMeasure) < kMinKeyframes) {
    return Refuse(Status::kTooFewViews, result);
  }
  const std::vector<Eigen::Vector3d> sights = SightsOf(trajectory);
  const std::string show_more = ShowMore(trajectory, sights);
  const auto refuse_as_unseen = [&] {
    Refuse(Status::kTooFewViews, result);
    result.hints = {show_more};
  };
  if (Coverage(sights) < kMinCoverage) return refuse_as_unseen();

  std::vector<std::optional<DepthMap>> depths;
  if (stages.posed_depth) {
    Report(options.on_progress, {"Matching views"});
    depths = Timed(result.timings_s, "depth",
                   [&] { return stages.posed_depth->Estimate(trajectory.keyframes); });
  }
  Report(options.on_progress, {"Building the surface"});
  const Surface surface = Timed(result.timings_s, "reconstruct", [&] {
    return stages.reconstructor->Reconstruct(trajectory, depths);
  });
  debug.SaveMesh(trajectory, surface.mesh);
  if (surface.mesh.triangles.empty() || !(surface.outline_error <= kMaxOutlineError)) {
    return Refuse(Status::kTrackingFailed, result);
  }
  if (!(surface.seen_fraction >= kMinSeenFraction)) return refuse_as_unseen();

  Report(options.on_progress, {"Taking the volume"});
  RepairResult solid = Timed(result.timings_s, "repair", [&] { return RepairMesh(surface.mesh); });
  if (!solid.volume) return Refuse(Status::kTooFewViews, result);
  const std::optional<Scale> scale = Timed(result.timings_s, "scale", [&] {
    return stages.scaler->Estimate(trajectory, solid.mesh, options.known);
  });
  if (!scale) return Refuse(Status::kNoScale, result);
  if (scale->conflict && scale->sigma > kMaxConflictSigma) {
    result.status = Status::kNoScale;
    result.message = DescribeConflict(*scale, solid.mesh);
    return;
  }

  result.status = Status::kOk;
  result.message.clear();
  result.hints = Hints(surface, *scale, show_more);
  result.items = {{{ToState(trajectory, surface, std::move(solid), *scale)}, *scale}};
}

}  // namespace foodtrack
