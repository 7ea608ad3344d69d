#pragma once

#include "segment/mask_network.h"
#include "segment/motion.h"

namespace foodtrack::segment {

struct FoodMask {
  Proposal mask;
  Region doubtful;            ///< Not in the mask, but perhaps food all the same.
  bool is_redefined = false;  ///< The memory had the wrong idea of it, and should start afresh.
};

/// What else is known about the cells of a view.
struct Clues {
  Region hands;
  Region expected;  ///< Where flow from the frames before puts the food.
  Motion motion;
};

/// A tracked mask of the food, which must not be empty, with the usual faults of the network's
/// memory put right: pieces of the scene taken in, parts left out, and holes filled in.
FoodMask Correct(const View& view, const Proposal& tracked, const Clues& clues);

}  // namespace foodtrack::segment
