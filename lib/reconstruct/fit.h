#pragma once

#include <span>

#include "reconstruct/samples.h"
#include "view/hull.h"

namespace foodtrack {

/// The same box as `finest` with samples `1 << level` times further apart, and `field`'s values.
Grid Resample(const Grid& field, const Grid& finest, int level);

/// Moves `field` toward the smoothest signed distance that passes through the samples and stays
/// within the hull. Samples much further than `tolerance` from its present surface are outliers.
void FitField(std::span<const Sample> samples, const Grid& hull, double tolerance, double tension,
              int iterations, Grid& field);

}  // namespace foodtrack
