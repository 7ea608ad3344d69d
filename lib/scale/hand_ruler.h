#pragma once

#include <optional>

#include "foodtrack/mesh.h"
#include "foodtrack/pose_tracker.h"

namespace foodtrack {

struct HandLength {
  double length = 0;  ///< From the wrist crease to the middle finger's tip, in the tracker's units.
  double sigma = 0;   ///< Of its logarithm.
};

/// The length of the hands that hold the food. Nothing if too few keyframes show a grip.
std::optional<HandLength> MeasureHand(const Trajectory& trajectory, const Mesh& mesh);

}  // namespace foodtrack
