#pragma once

#include <span>
#include <vector>

#include "foodtrack/reconstructor.h"
#include "reconstruct/samples.h"

namespace foodtrack {

/// Sets the surface's `seen_fraction`, `outline_error` and `volume_sigma`. `seen` has an entry for
/// each vertex, and `measured` holds the samples from depth and points.
void Assess(const Grid& field, std::span<const OutlineRays> outlines,
            std::span<const Sample> measured, const std::vector<bool>& seen,
            const Trajectory& trajectory, Surface& surface);

}  // namespace foodtrack
