#include "track/assemble.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/parallel.h"
#include "track/adjust.h"
#include "track/agreement.h"
#include "track/odometry.h"
#include "track/outline_alignment.h"
#include "track/relocalize.h"
#include "track/rematch.h"

namespace foodtrack {
namespace {

constexpr int kMinOutlines = 4;
// A doubtful join is risked only while much is still unseen.
constexpr double kAmpleCoverage = 0.78;

void Refine(Scene& scene) {
  Adjust(scene, {.free_focal = true, .tolerance = 2, .iterations = 12});
  for (const int radius_px : {8, 3}) {
    DropOutliers(scene, 4);
    Rematch(scene, radius_px);
    Adjust(scene,
           {.free_focal = true, .tolerance = std::max(1.0, radius_px / 4.0), .iterations = 8});
  }
  DropOutliers(scene, 2);
}

// Where markings are poor, one wrong step leads all later ones astray. So unless the masks agree on
// one solid, the views are posed again in other ways, and the best outcome is kept.
void Settle(Scene& scene) {
  constexpr double kGoodDisagreement = 0.006;
  constexpr std::array<Retry, 2> kRetries{{{false, 2}, {true, 1}}};
  Refine(scene);
  if (scene.views_dropped > 0) return;
  const double disagreement = Disagreement(scene);
  if (disagreement < kGoodDisagreement) return;
  std::array<Scene, 2> outcomes;
  Eigen::Array2d disagreements;
  ParallelFor(kRetries.size(), [&](int i) {
    outcomes[i] = PoseAgain(scene, kRetries[i]);
    Refine(outcomes[i]);
    disagreements[i] = Disagreement(outcomes[i]);
  });
  // If every way ends alike, the masks are at fault and not the poses.
  int best = 0;
  if (disagreements.minCoeff(&best) < 0.8 * disagreement) scene = std::move(outcomes[best]);
}

Scene Joined(Scene earlier, const Scene& later) {
  Join(earlier, later);
  Refine(earlier);
  return earlier;
}

// Both sides of a jump in the motion, if they fit.
std::optional<Scene> Bridge(const Scene& earlier, Scene later) {
  constexpr double kMinCoverage = 0.38;  // With less, outlines fit in too many ways.
  constexpr double kFairDisagreement = 0.008;
  if (const auto earlier_from_later = Relocalize(earlier, later)) {
    Reframe(later, *earlier_from_later);
    return Joined(earlier, later);
  }
  const auto [less, more] = std::minmax({CoverageOf(earlier), CoverageOf(later)});
  if (less < kMinCoverage || more > kAmpleCoverage) return std::nullopt;
  Reframe(later, AlignOutlines(earlier, later));
  Scene joined = Joined(earlier, later);
  const double disagreement = Disagreement(joined);
  if (disagreement < kFairDisagreement ||
      disagreement < kFairDisagreement + Disagreement(earlier) + Disagreement(later)) {
    return joined;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Scene> Assemble(std::vector<Scene> scenes) {
  const auto has_outline = [](const View& view) { return !view.outline.empty(); };
  std::erase_if(scenes, [&](const Scene& scene) {
    return std::ranges::count_if(scene.views, has_outline) < kMinOutlines;
  });
  if (scenes.empty()) return std::nullopt;
  for (Scene& scene : scenes) Settle(scene);

  // Outward from the scene that shows most, since the more is known, the surer the next fit.
  const auto most = std::ranges::max_element(scenes, {}, CoverageOf);
  Scene whole = std::move(*most);
  for (auto later = most + 1; later != scenes.end(); ++later) {
    if (auto joined = Bridge(whole, *later)) whole = *std::move(joined);
  }
  for (auto earlier = most; earlier != scenes.begin();) {
    if (auto joined = Bridge(*--earlier, whole)) whole = *std::move(joined);
  }
  return whole;
}

bool Recover(Scene& earlier, Scene& later) {
  // A small bite can pass for none.

  if (CoverageOf(earlier) > kAmpleCoverage) return false;
  const auto earlier_from_later = Relocalize(earlier, later);
  if (!earlier_from_later) return false;
  Reframe(later, *earlier_from_later);
  Scene joined = Joined(earlier, later);
  const std::span<const View> views = joined.views;
  later.lost_a_part = LostAPart(views.first(earlier.views.size()), views.last(later.views.size()));
  if (!later.lost_a_part) earlier = std::move(joined);
  return !later.lost_a_part;
}

}  // namespace foodtrack
