#pragma once

#include "foodtrack/mesh.h"

namespace foodtrack {

/// Keeps the first of the vertices at exactly one position, and none that is unused.
void MergeEqualVertices(Mesh& mesh);

/// `MergeEqualVertices`, and then removes the triangles whose corners merged. Returns how many.
int Weld(Mesh& mesh);

/// Moves vertices of open edges onto others that are only a rounding error away, ready for `Weld`.
/// Returns how many moved.
int SealCracks(Mesh& mesh);

/// Keeps one of each set of triangles with the same corners, unless that would open the surface, as
/// where two solids share a wall. Returns how many were removed.
int RemoveDuplicates(Mesh& mesh);

}  // namespace foodtrack
