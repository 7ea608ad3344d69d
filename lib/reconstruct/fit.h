#pragma once

#include <span>

#include "reconstruct/samples.h"
#include "view/hull.h"

namespace foodtrack {

struct FitOptions {
  double tolerance = 0;  ///< Samples much further from the present surface are outliers.
  double tension = 0;    ///< Pulls the surface taut across gaps in the evidence, like a soap film.
  int iterations = 0;
};

/// Moves `field` toward the smoothest signed distance that passes through the samples and stays
/// within the hull.
void FitField(std::span<const Sample> samples, const Grid& hull, const FitOptions& options,
              Grid& field);

}  // namespace foodtrack
