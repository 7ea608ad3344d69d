#pragma once

#include "foodtrack/mesh.h"
#include "foodtrack/pose_tracker.h"

namespace foodtrack {

/// A length in the tracker's units.
struct Length {
  double value = 0;
  double sigma = 0;  ///< Of its logarithm.
};

/// The longest straight distance across the food.
Length MeasureLength(const Trajectory& trajectory, const Mesh& mesh);

}  // namespace foodtrack
