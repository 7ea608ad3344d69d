#include "segment/target_search.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace foodtrack::segment {
namespace {

constexpr double kLookIntervalS = 0.35;
constexpr double kOldestCandidateS = 3;
constexpr std::size_t kFewestVoters = 3;  // Enough if they all agree.
constexpr std::size_t kMostVoters = 5;
constexpr std::size_t kJudgingViews = 2;
constexpr float kAgreement = 0.8F;
// The network is this sure of real things in most frames, and rarely of shadows and gaps.
constexpr float kConvincingQuality = 0.87F;

bool Recognizes(const ObjectMemory& memory, const HeldThing& thing) {
  const Proposal recalled = thing.grip.view.Track(memory);
  return recalled.presence > 0 && Overlap(recalled.region, thing.mask.region) > 0.6F;
}

}  // namespace

TargetSearch::TargetSearch(const nn::Sam2& network, std::optional<ObjectMemory> wanted)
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
    return Recognizes(*wanted_, *thing) ? std::optional(Accept(keyframe, *thing)) : std::nullopt;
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

// Each candidate is tracked into the newest views and judged there, where a mask that joined two
// things falls apart. The usual mistake is to see only a part, so a part vouches for its whole.
std::optional<TargetSearch::Find> TargetSearch::Vote(bool needs_unanimity) const {
  const std::size_t count = candidates_.size();
  if (count < kJudgingViews) return std::nullopt;
  std::vector<float> scores(count);
  std::vector<Region> regions(count);  // In the newest view.
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t judge = count - kJudgingViews; judge < count; ++judge) {
      const Grip& grip = candidates_[judge].thing.grip;
      const Proposal tracked = grip.view.Track(candidates_[i].memory);
      if (tracked.presence > 0 && grip.CouldHold(tracked)) scores[i] += grip.Score(tracked);
      regions[i] = tracked.region;
    }
  }

  const Candidate* winner = nullptr;
  float best_score = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t votes = std::ranges::count_if(regions, [&](const Region& other) {
      return (needs_unanimity ? Overlap(other, regions[i]) : ShareIn(other, regions[i])) >
             kAgreement;
    });
    const bool is_elected = needs_unanimity ? votes == count : 2 * votes > count;
    if (is_elected && candidates_[i].thing.mask.quality > kConvincingQuality &&
        scores[i] > best_score) {
      best_score = scores[i];
      winner = &candidates_[i];
    }
  }
  return winner ? std::optional(Accept(winner->frame, winner->thing)) : std::nullopt;
}

}  // namespace foodtrack::segment
