#pragma once

#include "foodtrack/frame.h"
#include "segment/hand_mask.h"
#include "segment/mask_network.h"

namespace foodtrack::segment {

/// How far the window that follows the food extends beyond it, as a share of its longer side.
inline constexpr float kFoodMargin = 0.2F;

/// The target in one frame, from which it can be followed either way in time.
struct Sighting {
  View view;
  Proposal food;
  HandMask hands;

  /// Where the network finds this food in another view.
  Proposal FindIn(const View& other) const { return other.Track(view.Anchor(food)); }
};

/// The same sighting in a window that fits the food, where its outline is drawn afresh.
Sighting CloseUp(const Network& network, const Frame& frame, const Sighting& sighting);

}  // namespace foodtrack::segment
