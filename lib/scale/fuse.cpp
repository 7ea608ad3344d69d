#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "foodtrack/scaler.h"

namespace foodtrack {

std::optional<Scale> FuseScale(std::span<const ScaleEvidence> evidence) {
  constexpr double kConflictSigmas = 3;
  if (evidence.empty()) return std::nullopt;
  double weight = 0;
  double sum = 0;
  for (const ScaleEvidence& piece : evidence) {
    if (!std::isfinite(std::log(piece.meters_per_unit)) || !std::isfinite(std::log(piece.sigma))) {
      Fail(ErrorCode::kBadInput,
           "the evidence \"{}\" needs a positive scale and sigma, not {:g} and {:g}", piece.source,
           piece.meters_per_unit, piece.sigma);
    }
    weight += 1 / (piece.sigma * piece.sigma);
    sum += std::log(piece.meters_per_unit) / (piece.sigma * piece.sigma);
  }
  const ScaleEvidence& surest = *std::ranges::min_element(evidence, {}, &ScaleEvidence::sigma);
  Scale scale{.meters_per_unit = std::exp(sum / weight),
              .sigma = 1 / std::sqrt(weight),
              .source = surest.source,
              .evidence = {evidence.begin(), evidence.end()}};

  for (const ScaleEvidence& piece : evidence) {
    const double gap = std::abs(std::log(piece.meters_per_unit / surest.meters_per_unit));
    if (gap <= kConflictSigmas * std::hypot(piece.sigma, surest.sigma)) continue;
    // One of them is wrong, and nothing says which: the interval must reach what this one allows.
    scale.conflict = true;
    const double reach =
        std::abs(std::log(piece.meters_per_unit / scale.meters_per_unit)) - piece.sigma;
    scale.sigma = std::max(scale.sigma, reach / 1.96);
  }
  return scale;
}

}  // namespace foodtrack
