#pragma once

#include <optional>

#include "segment/mask_network.h"
#include "segment/motion.h"
#include "segment/skeleton.h"

namespace foodtrack::segment {

/// The hands in one view, without what they hold.
struct HandMask {
  std::optional<Proposal> mask;    ///< Absent while there are none.
  Region region = EmptyGrid();     ///< That of `mask`.
  Region suspected = EmptyGrid();  ///< Skin by its colour and the joints, but not by the network.

  void Add(const Proposal& hand);
};

/// The visible part of the hand that has this skeleton.
std::optional<Proposal> SegmentHand(const View& view, const Skeleton& skeleton);

/// A hand that has no joints: a moving, skin-coloured thing that reaches into the picture. If other
/// hands are `known`, it is none of them and has their colour.
std::optional<Proposal> GuessHand(const View& view, const Motion& motion, const Region& known);

}  // namespace foodtrack::segment
