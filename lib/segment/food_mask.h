#pragma once

#include "segment/mask_network.h"
#include "segment/motion.h"

namespace foodtrack::segment {

struct FoodMask {
  Proposal mask;
  Region doubtful;            ///< Not in the mask, but perhaps food all the same.
  bool shed_scenery = false;  ///< The memory had joined a piece of the scene to the food.
};

/// A tracked mask of the food, which must not be empty, with the usual faults of the network's
/// memory put right: pieces of the scene taken in, parts left out, and holes filled in. `motion` is
/// on the view's grid.
FoodMask Correct(const View& view, const Proposal& tracked, const Region& hands,
                 const Motion& motion);

}  // namespace foodtrack::segment
