#pragma once

#include <optional>

#include "foodtrack/frame.h"
#include "segment/grip.h"

namespace foodtrack::segment {

struct HeldThing {
  Grip grip;
  Proposal mask;
};

/// The whole of the thing that a hand holds in this frame: it touches the fingers, is not skin, and
/// has moved against the scene since `earlier`. One frame can mislead, so ask several.
std::optional<HeldThing> FindHeldThing(const Network& network, const Frame& frame,
                                       const Frame& earlier);

}  // namespace foodtrack::segment
