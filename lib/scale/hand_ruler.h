#pragma once

#include <optional>

#include "foodtrack/mesh.h"
#include "foodtrack/pose_tracker.h"
#include "scale/length.h"

namespace foodtrack {

/// The length of the hands that hold the food, from the wrist crease to the middle finger's tip.
/// Nothing if too few keyframes show a grip.
std::optional<Length> MeasureHand(const Trajectory& trajectory, const Mesh& mesh);

}  // namespace foodtrack
