#include "segment/target_search.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

namespace foodtrack::segment {
namespace {

constexpr double kLookIntervalS = 0.35;
constexpr double kOldestCandidateS = 3;
constexpr std::size_t kFewestVoters = 3;  // Enough if they all agree.
constexpr std::size_t kMostVoters = 5;
constexpr std::size_t kJudges = 3;
constexpr float kUnanimity = 0.88F;
// The network is this sure of real things in most frames, and rarely of shadows and gaps.
constexpr float kConvincingQuality = 0.9F;

bool AllAgree(const std::vector<Proposal>& masks) {
  return std::ranges::all_of(masks, [&](const Proposal& mask) {
    return Overlap(mask.region, masks.front().region) > kUnanimity;
  });
}

bool HasMajority(const Proposal& whole, const std::vector<Proposal>& masks) {
  const auto is_part = [&](const Proposal& mask) {
    return ShareIn(mask.region, whole.region) > 0.8F;
  };
  return 2 * std::ranges::count_if(masks, is_part) > std::ssize(masks);
}

/// Whether the mask adds to the held thing something that stays behind, such as a plate.
bool TakesInScenery(const Proposal& mask, const HeldThing& thing) {
  const Region added =
      Opened(mask.region & ~Grown(thing.mask.region | thing.grip.hands.region, 1), 1);
  const Motion& motion = thing.grip.motion;
  return Area(added) > 0.15 * Area(mask.region) &&
         ShareIn(added, motion.still) > ShareIn(added, motion.moving);
}

}  // namespace

TargetSearch::TargetSearch(const Network& network, std::optional<ObjectMemory> wanted)
    : network_(&network), wanted_(std::move(wanted)) {}

std::optional<TargetSearch::Find> TargetSearch::Push(const Frame& keyframe) {
  const std::optional<Frame> earlier = std::exchange(previous_, keyframe);
  if (!earlier || (last_look_s_ && keyframe.time_s - *last_look_s_ < kLookIntervalS)) {
    return std::nullopt;
  }
  last_look_s_ = keyframe.time_s;
  const std::optional<HeldThing> thing = FindHeldThing(*network_, keyframe, *earlier);
  if (!thing) return std::nullopt;
  if (wanted_) {
    const Proposal recalled = thing->grip.view.Track(*wanted_);
    if (recalled.presence < 0 || Overlap(recalled.region, thing->mask.region) < 0.6F)
      return std::nullopt;
    return Accept(keyframe, {thing->grip, recalled});
  }

  candidates_.push_back({keyframe, *thing, thing->grip.view.Anchor(thing->mask)});
  while (candidates_.size() > kMostVoters ||
         keyframe.time_s - candidates_.front().frame.time_s > kOldestCandidateS) {
    candidates_.pop_front();
  }
  if (candidates_.size() == kFewestVoters) return Vote(/*needs_unanimity=*/true);
  if (candidates_.size() == kMostVoters) return Vote(/*needs_unanimity=*/false);
  return std::nullopt;
}

std::optional<TargetSearch::Find> TargetSearch::Finish() const {
  return Vote(/*needs_unanimity=*/false);
}

TargetSearch::Find TargetSearch::Accept(const Frame& frame, const HeldThing& thing) const {
  return {frame, CloseUp(*network_, frame, {thing.grip.view, thing.mask, thing.grip.hands})};
}

std::vector<Proposal> TargetSearch::TrackInto(const Candidate& judge) const {
  std::vector<Proposal> masks;
  masks.reserve(candidates_.size());
  for (const Candidate& candidate : candidates_) {
    masks.push_back(&candidate == &judge ? judge.thing.mask
                                         : judge.thing.grip.view.Track(candidate.memory));
  }
  return masks;
}

// Each candidate is tracked into other views, where scraps that one frame joined to it fall away,
// and the best of those masks wins. The usual mistake is to see only a part, so a part votes for
// its whole.
std::optional<TargetSearch::Find> TargetSearch::Vote(bool needs_unanimity) const {
  const auto judges = candidates_ | std::views::reverse | std::views::take(kJudges);
  std::vector<std::vector<Proposal>> tracked;
  std::vector<bool> is_tainted(candidates_.size());
  for (const Candidate& judge : judges) {
    const std::vector<Proposal>& masks = tracked.emplace_back(TrackInto(judge));
    if (needs_unanimity && !AllAgree(masks)) return std::nullopt;
    for (std::size_t i = 0; i < masks.size(); ++i) {
      if (TakesInScenery(masks[i], judge.thing)) is_tainted[i] = true;
    }
  }

  const Candidate* best_judge = nullptr;
  Proposal best;
  float best_score = 0;
  for (std::size_t place = 0; place < tracked.size(); ++place) {
    const Candidate& judge = judges[place];
    const std::vector<Proposal>& masks = tracked[place];
    Region any = EmptyGrid();
    for (const Proposal& mask : masks) any |= mask.region;
    for (std::size_t i = 0; i < masks.size(); ++i) {
      if (&candidates_[i] == &judge || is_tainted[i] ||
          candidates_[i].thing.mask.quality < kConvincingQuality || masks[i].presence < 0 ||
          !judge.thing.grip.CouldHold(masks[i]) || !HasMajority(masks[i], masks)) {
        continue;
      }
      // The quality of tracked masks lies close to 1, where small differences tell.
      const float score = ShareIn(any, masks[i].region) * std::pow(masks[i].quality, 6.0F);
      if (score > best_score)
        std::tie(best_judge, best, best_score) = std::tuple(&judge, masks[i], score);
    }
  }
  if (!best_judge) return std::nullopt;
  return Accept(best_judge->frame, {best_judge->thing.grip, best});
}

}  // namespace foodtrack::segment
