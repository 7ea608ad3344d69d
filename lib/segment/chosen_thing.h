#pragma once

#include <optional>

#include "foodtrack/segmenter.h"
#include "segment/sighting.h"

namespace foodtrack::segment {

/// The whole object at the target's point or in its box; nothing if no object is there. Throws
/// `ErrorCode::kBadInput` if either lies outside the frame.
std::optional<Sighting> FindChosenThing(const nn::Sam2& network, const Frame& frame,
                                        const Target& target);

}  // namespace foodtrack::segment
