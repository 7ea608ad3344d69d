#include "segment/grip.h"

#include "core/mat.h"

namespace foodtrack::segment {

Grip::Grip(const Network& network, const Frame& frame, const Window& window,
           const Motion& frame_motion)
    : view(network, AsMat(frame.image), window),
      motion(frame_motion.Within(window)),
      jointed_reach(EmptyGrid()),
      flesh(EmptyGrid()),
      forearm(EmptyGrid()) {
  int found = 0;
  for (const Skeleton& skeleton : Skeletons(frame, window)) {
    const std::optional<Proposal> hand = SegmentHand(view, skeleton);
    if (!hand) continue;
    hands.Add(*hand);
    jointed_reach |= skeleton.reach;
    flesh |= Grown(skeleton.flesh, 2);
    forearm |= skeleton.forearm;
    ++found;
  }
  reach = jointed_reach.clone();
  // The hand that holds something is half hidden, so it is the one whose joints are missed.
  if (const auto hand = found < 2 ? GuessHand(view, motion, hands.region) : std::nullopt) {
    hands.Add(*hand);
    reach |= Grown(hand->region, 3);
    flesh |= Grown(hand->region, kGridSide / 8);
  }
  forearm &= ~Grown(reach, 3);
  skin = Palette(view.colours(), hands.region);
}

bool Grip::CouldHold(const Proposal& proposal) const {
  const Region& region = proposal.region;
  if (proposal.quality < 0.6F || proposal.stability < 0.65F || Area(region) < 16 ||
      RimShare(region) > 0.12F || ShareIn(region, hands.region) > 0.15F ||
      ShareIn(region, forearm) > 0.7F || !Moves(region)) {
    return false;
  }
  // A sleeve too moves, touches the hand and runs out of the picture.
  if (RimShare(region) > 0 && Area(region & jointed_reach) == 0) return false;
  // Bread has the colour of skin, so colour counts against a mask only where skin is expected.
  const bool is_where_skin_is = RimShare(region) > 0 || ShareIn(region, flesh) > 0.8F;
  return !is_where_skin_is || Palette(view.colours(), region).Similarity(skin) < 0.7F;
}

bool Grip::IsInFingers(const Region& region) const {
  return Area(region & reach) > 0 && Touch(region, hands.region, 3);
}

float Grip::Score(const Proposal& proposal) const {
  const float trust =
      proposal.quality * proposal.quality * proposal.stability * motion.Of(proposal.region);
  return Area(proposal.region) * trust * trust;
}

bool Grip::Moves(const Region& region) const {
  // Beside a passing finger even a still thing seems to move.
  return motion.Of(region & ~Grown(hands.region, 2)) > 0.55F;
}

}  // namespace foodtrack::segment
