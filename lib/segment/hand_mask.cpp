#include "segment/hand_mask.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "segment/palette.h"

namespace foodtrack::segment {

void HandMask::Add(const Proposal& hand) {
  const cv::Mat1f logits = mask ? cv::Mat1f(cv::max(mask->logits, hand.logits)) : hand.logits;
  if (!mask) mask = hand;
  mask->logits = logits;
  mask->region = region = Region(logits > 0);
}

std::optional<Proposal> SegmentHand(const View& view, const Skeleton& skeleton) {
  constexpr float kLeastFit = 0.2F;
  const Region skin = skeleton.flesh & CouldBeSkin(view.colours());
  const Region outline = Grown(skeleton.flesh, 3);
  // Any joint may lie behind the held thing, so each click is tried alone.
  std::vector<cv::Point> clicks = SpreadPoints(skin & ~skeleton.reach, 2, 1);
  std::ranges::copy(SpreadPoints(skin & skeleton.reach, 1, 1), std::back_inserter(clicks));

  std::optional<Proposal> best;
  float best_fit = kLeastFit;
  for (const Proposal& proposal : view.ProposeAt(clicks)) {
    const Region hand = proposal.region & ~skeleton.forearm;
    const float fit = Overlap(hand, skin) * ShareIn(hand, outline) * std::sqrt(proposal.quality);
    if (fit > best_fit) {
      best_fit = fit;
      best = proposal;
    }
  }
  return best;
}

std::optional<Proposal> GuessHand(const View& view, const Motion& motion, const Region& known) {
  const Palette known_skin(view.colours(), known);
  const bool knows_skin = Area(known) > 0;
  const Region skin = CouldBeSkin(view.colours());
  const Region open = Closed(motion.moving, 5) & skin & ~Grown(known, 3);

  std::optional<Proposal> best;
  float best_score = 0;
  for (const Proposal& proposal : view.ProposeAt(SpreadPoints(open, 5, 2))) {
    const Region& region = proposal.region;
    const float rim = RimShare(region);
    if (proposal.quality < 0.6F || rim > 0.3F || ShareIn(region, skin) < 0.85F ||
        ShareIn(region, known) > 0.3F || motion.Of(region) < 0.5F) {
      continue;
    }
    // An arm in a sleeve does not reach the rim, and is then known by its colour alone.
    const float likeness = knows_skin ? Palette(view.colours(), region).Similarity(known_skin) : 1;
    if (likeness < 0.6F || (rim == 0 && (!knows_skin || likeness < 0.85F))) continue;
    const float score =
        proposal.quality * proposal.stability * std::pow(likeness, 3.0F) * std::sqrt(Area(region));
    if (score > best_score) {
      best_score = score;
      best = proposal;
    }
  }
  return best;
}

}  // namespace foodtrack::segment
