#include "foodtrack/reconstructor.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/parallel.h"
#include "reconstruct/appearance.h"
#include "reconstruct/extract.h"
#include "reconstruct/fit.h"
#include "reconstruct/samples.h"
#include "track/tune.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

constexpr int kGridSamples = 260'000;
#define kSensorTrust Tune("SE", 0.03)

void Append(std::vector<Sample>& all, const std::vector<Sample>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

// Depth in any unit but the tracker's is first brought to the present surface, map by map. That
// also takes out a sensor's flicker and bias, and leaves its shape.
std::vector<Sample> SampleMap(const std::optional<DepthMap>& map, const Keyframe& keyframe,
                              const Grid& field) {
  if (!map || !keyframe.cam_from_object) return {};
  const Rigid3d& pose = *keyframe.cam_from_object;
  if (map->unit == DepthUnit::kTracker)
    return SampleDepth(*map, 1, pose, field.spacing, Tune("MW", 1));
  const std::optional<double> factor = DepthFactor(*map, pose, field);
  return factor ? SampleDepth(*map, *factor, pose, field.spacing, kSensorTrust)
                : std::vector<Sample>();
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
    for (const int level : {2, 1, 0}) {
      std::vector<Sample> measured = SamplePoints(trajectory, hull->spacing);
      for (std::size_t i = 0; i < keyframes.size(); ++i) {
        if (!depths.empty()) Append(measured, SampleMap(depths[i], keyframes[i], field));
        Append(measured, SampleMap(keyframes[i].frame.depth, keyframes[i], field));
      }
      field = Resample(field, *hull, level);
      const int rounds = level == 2 ? Tune("R2", 8) : level == 1 ? Tune("R1", 4) : Tune("R0", 2);
      for (int round = 0; round < rounds; ++round) {
        std::vector<Sample> samples = Graze(outlines, field).samples;
        if (level == 2)
          for (auto& s : samples)
            s.weight *= std::pow(Tune("RAMP", 0.02), 1 - round / (rounds - 1.0));
        Append(samples, measured);
        FitField(samples, *hull,
                 Tune("TOL", 2.0) * field.spacing * (level == 2 && round == 0 ? 3 : 1),
                 level == 0 ? Tune("T0", 0.02) : Tune("TE", 0.1), 20 << level, field);
      }
    }
    KeepSolid(field);

    Surface surface{.mesh = ExtractSurface(field)};
    if (surface.mesh.triangles.empty()) return {};
    const std::vector<bool> seen = Paint(keyframes, field, surface.mesh);
    surface.seen_fraction = std::ranges::count(seen, true) / double(seen.size());
    std::vector<double> all;
    for (double x : Graze(outlines, field).misses) all.push_back(std::abs(x));
    double v = std::ranges::count_if(field.values, [](float x) { return x < 0; });
    surface.outline_error =
        all.empty() ? 1 : Quantile(all, 0.68) / field.spacing / std::cbrt(v / 4.19);
    return surface;
  }
};

}  // namespace

std::shared_ptr<Reconstructor> CreateReconstructor() {
  return std::make_shared<DistanceFieldReconstructor>();
}

}  // namespace foodtrack
