#pragma once

#include "foodtrack/frame.h"
#include "segment/hand_mask.h"
#include "segment/motion.h"
#include "segment/palette.h"

namespace foodtrack::segment {

/// A view, and what its hands say about where a held thing can be.
struct Grip {
  /// `motion` covers the frame.
  Grip(const Network& network, const Frame& frame, const Window& window, const Motion& motion);

  /// Whether the mask is a clear one of something that moves, other than a hand or an arm.
  bool CouldHold(const Proposal& proposal) const;
  /// Its area in cells, discounted for doubt: the whole beats its parts, unless it is unclear.
  float Score(const Proposal& proposal) const;
  bool IsInFingers(const Region& region) const;
  bool Moves(const Region& region) const;

  View view;
  Motion motion;
  HandMask hands;
  Region reach;          ///< A held thing is at least partly here.
  Region jointed_reach;  ///< The part of `reach` that joints vouch for.
  Region flesh;          ///< Skin here is a finger, though `hands` may have missed it.
  Region forearm;        ///< Sleeves and watches are here.
  Palette skin;
};

}  // namespace foodtrack::segment
