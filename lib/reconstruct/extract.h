#pragma once

#include "foodtrack/mesh.h"
#include "view/hull.h"

namespace foodtrack {

/// Reduces the field's negative region to its largest piece, clear of the box's faces and without
/// sealed cavities, which no camera could have seen.
void KeepSolid(Grid& field);

/// The surface of a `KeepSolid` field: closed, outward and free of intersections by construction.
Mesh ExtractSurface(const Grid& field);

}  // namespace foodtrack
