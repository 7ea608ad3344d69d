#pragma once

#include <optional>

#include "foodtrack/segmenter.h"
#include "segment/sighting.h"

namespace foodtrack::segment {

/// Throws `ErrorCode::kBadInput` if its point or its box lies outside a frame of this size.
void CheckTarget(const Target& target, cv::Size size);

/// The object at the target's point or in its box, by one frame; nothing if no object is there.
std::optional<Sighting> FindChosenThing(const Network& network, const Frame& frame,
                                        const Target& target);

}  // namespace foodtrack::segment
