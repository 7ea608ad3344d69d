#pragma once

#include <optional>

#include "foodtrack/mesh.h"

namespace foodtrack {

struct Solid {
  Mesh mesh;  ///< A closed manifold without intersections, or empty.
  double volume = 0;
};

/// The triangles between what a closed, welded surface wraps round and what it does not. Triangles
/// may coincide but not cross.
Mesh OuterSurface(const Mesh& closed);

/// All that a closed surface wraps round at least once, exact to about a millionth of its size.
/// Absent in the rare case that rounding keeps making new intersections.
std::optional<Solid> Unite(Mesh closed);

}  // namespace foodtrack
