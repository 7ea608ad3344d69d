#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "foodtrack/scaler.h"

namespace foodtrack {

std::optional<Scale> FuseScale(std::span<const ScaleEvidence> evidence) {
  constexpr double kConflictSigmas = 3;
  if (evidence.empty()) return std::nullopt;
  for (const ScaleEvidence& piece : evidence) {
    if (!std::isfinite(std::log(piece.meters_per_unit)) || !std::isfinite(std::log(piece.sigma))) {
      Fail(ErrorCode::kBadInput,
           "the evidence \"{}\" needs a positive scale and sigma, not {:g} and {:g}", piece.source,
           piece.meters_per_unit, piece.sigma);
    }
  }
  const ScaleEvidence& surest = *std::ranges::min_element(evidence, {}, &ScaleEvidence::sigma);
  Scale scale{.source = surest.source, .evidence = {evidence.begin(), evidence.end()}};

  double weight = 0;
  double weighted_gap = 0;
  for (const ScaleEvidence& piece : evidence) {
    const double gap = std::log(piece.meters_per_unit / surest.meters_per_unit);
    if (std::abs(gap) <= kConflictSigmas * std::hypot(piece.sigma, surest.sigma)) {
      weight += 1 / (piece.sigma * piece.sigma);
      weighted_gap += gap / (piece.sigma * piece.sigma);
    } else {
      // One of the two is wrong, so their mean is too. The interval must reach what this one
      // allows.
      scale.conflict = true;
      scale.sigma = std::max(scale.sigma, (std::abs(gap) - piece.sigma) / 1.96);
    }
  }
  scale.meters_per_unit = surest.meters_per_unit * std::exp(weighted_gap / weight);
  scale.sigma = std::max(scale.sigma, 1 / std::sqrt(weight));
  return scale;
}

}  // namespace foodtrack
