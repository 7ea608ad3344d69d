#pragma once

#include <span>
#include <vector>

#include "reconstruct/samples.h"

namespace foodtrack {

/// Guesses for what no keyframe shows. Tension alone would notch an edge under the fingers and
/// thin a roll inside a fist, so there the surface is drawn out to the convex hull of the rest, as
/// far as the visual hull allows.
std::vector<Sample> CompleteHidden(std::span<const Keyframe> keyframes, const Grid& hull,
                                   const Grid& field);

}  // namespace foodtrack
