#include "foodtrack/reconstructor.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/fail.h"
#include "core/parallel.h"
#include "reconstruct/appearance.h"
#include "reconstruct/complete.h"
#include "reconstruct/doubt.h"
#include "reconstruct/extract.h"
#include "reconstruct/fit.h"
#include "reconstruct/samples.h"
#include "reconstruct/solid.h"
#include "view/sensor_unit.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

constexpr int kGridSamples = 260'000;
constexpr double kSensorTrust = 0.25;  // Beside stereo's 1: a phone's sensor blurs the shape.

struct Level {
  int level;
  int rounds;
  double tension;
};
constexpr std::array<Level, 3> kLevels{{{2, 8, 0.1}, {1, 4, 0.1}, {0, 2, 0.02}}};

void Append(std::vector<Sample>& all, const std::vector<Sample>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

// An outline that many others carve away has taken in something behind the food.
void Discount(const Grid& hull, std::vector<Sample>& samples) {
  for (Sample& sample : samples) {
    const double outside = std::max(0.0F, hull.At(sample.position)) / (1.5 * hull.spacing);
    sample.weight /= 1 + std::pow(outside, 4);
  }
}

struct PosedDepth {
  const DepthMap* map;
  Rigid3d cam_from_object;
};

std::vector<PosedDepth> CollectDepth(std::span<const Keyframe> keyframes,
                                     std::span<const std::optional<DepthMap>> depths) {
  std::vector<PosedDepth> maps;
  for (std::size_t i = 0; i < keyframes.size(); ++i) {
    const auto& [frame, cam_from_object] = keyframes[i];
    if (cam_from_object && frame.depth) maps.push_back({&*frame.depth, *cam_from_object});
    if (cam_from_object && !depths.empty() && depths[i])
      maps.push_back({&*depths[i], *cam_from_object});
  }
  return maps;
}

// Depth in any unit but the tracker's is first brought to it: metric maps by one factor, which
// takes out a sensor's bias too, and relative ones each by its own. A factor that fits the present
// surface also holds it where it is, so `units_per_meter` is better where it is known.
std::vector<Sample> SampleMaps(std::span<const PosedDepth> maps, const Grid& field,
                               std::optional<double> units_per_meter) {
  std::vector<std::optional<double>> factors(maps.size(), 1.0);
  std::vector<double> metric_factors;
  for (std::size_t i = 0; i < maps.size(); ++i) {
    const auto& [map, pose] = maps[i];
    if (map->unit == DepthUnit::kMeters && units_per_meter) {
      factors[i] = units_per_meter;
    } else if (map->unit != DepthUnit::kTracker) {
      factors[i] = DepthFactor(*map, pose, field);
    }
    if (map->unit == DepthUnit::kMeters && factors[i]) metric_factors.push_back(*factors[i]);
  }
  std::vector<Sample> samples;
  for (std::size_t i = 0; i < maps.size(); ++i) {
    const auto& [map, pose] = maps[i];
    if (!factors[i]) continue;
    const double factor = map->unit == DepthUnit::kMeters ? Median(metric_factors) : *factors[i];
    Append(samples, SampleDepth(*map, factor, pose, field,
                                map->unit == DepthUnit::kTracker ? 1 : kSensorTrust));
  }
  return samples;
}

class DistanceFieldReconstructor final : public Reconstructor {
 public:
  Surface Reconstruct(const Trajectory& trajectory,
                      std::span<const std::optional<DepthMap>> depths) const override {
    const WithoutIpp without_ipp;
    const std::vector<Keyframe>& keyframes = trajectory.keyframes;
    if (!depths.empty() && depths.size() != keyframes.size()) {
      Fail(ErrorCode::kBadInput, "there are {} depth entries for {} keyframes", depths.size(),
           keyframes.size());
    }
    const std::optional<Grid> hull = VisualHull(keyframes, kGridSamples);
    if (!hull) return {};

    // From coarse to fine, since smoothness spreads only a few samples with each iteration.
    Grid field = *hull;
    const std::vector<OutlineRays> outlines = TraceOutlines(keyframes);
    const std::vector<PosedDepth> maps = CollectDepth(keyframes, depths);
    const std::vector<double> units = SensorUnitAtPoints(trajectory);
    const auto units_per_meter =
        units.empty() ? std::nullopt : std::optional(std::exp(-Median(units)));
    std::vector<Sample> measured;
    std::vector<Sample> guessed;
    for (const auto& [level, rounds, tension] : kLevels) {
      measured = SamplePoints(trajectory, hull->spacing);
      Append(measured, SampleMaps(maps, field, units_per_meter));
      field = Resample(field, *hull, level);
      for (int round = 0; round < rounds; ++round) {
        std::vector<Sample> samples = Graze(outlines, field).samples;
        Discount(*hull, samples);
        Append(samples, measured);
        if (level == 1 && round == 1) guessed = CompleteHidden(keyframes, *hull, field);
        Append(samples, guessed);
        // The hull that it starts from can lie far outside the food.
        const bool is_first = level == kLevels[0].level && round == 0;
        FitField(samples, *hull, {(is_first ? 6 : 2) * field.spacing, tension, 20 << level}, field);
      }
    }
    KeepSolid(*hull, field);

    Surface surface{.mesh = ExtractSurface(field)};
    if (surface.mesh.triangles.empty()) return {};
    const std::vector<bool> seen = Paint(keyframes, field, surface.mesh);
    Assess(field, outlines, measured, seen, trajectory, surface);
    return surface;
  }
};

}  // namespace

std::shared_ptr<Reconstructor> CreateReconstructor() {
  return std::make_shared<DistanceFieldReconstructor>();
}

}  // namespace foodtrack
