#pragma once

#include <optional>

#include "foodtrack/mesh.h"

namespace foodtrack {

struct Solid {
  Mesh mesh;  ///< A closed manifold without intersections, or empty.
  double volume = 0;
  double tolerance = 0;  ///< How far it may lie from the surface that it follows.
};

/// The triangles between what a closed, welded surface wraps round and what it does not. Triangles
/// may coincide but not cross.
Mesh OuterSurface(const Mesh& closed);

/// All that a closed surface wraps round at least once, with vertices rounded by a millionth of its
/// size, or up to 1/5000 where that does not settle. Absent if rounding keeps making new
/// intersections.
std::optional<Solid> Unite(const Mesh& closed);

}  // namespace foodtrack
