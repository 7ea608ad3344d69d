#pragma once

#include "foodtrack/mesh.h"

// Relates a repaired solid to the surface that it was made from. Both must have some area.
namespace foodtrack {

/// The share of the solid's area that is further than `tolerance` from the surface.
double AddedAreaFraction(const Mesh& surface, const Mesh& solid, double tolerance);

/// The share of the surface's area that is further than `tolerance` outside the solid.
double StrayAreaFraction(const Mesh& surface, const Mesh& solid, double tolerance);

/// Colours each vertex of the solid like the nearest corner of the surface's nearest triangle.
void TransferColors(const Mesh& surface, Mesh& solid);

}  // namespace foodtrack
