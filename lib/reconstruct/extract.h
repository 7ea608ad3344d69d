#pragma once

#include "foodtrack/mesh.h"
#include "view/hull.h"

namespace foodtrack {

/// The surface of a `KeepSolid` field: closed, outward and free of intersections by construction.
Mesh ExtractSurface(const Grid& field);

}  // namespace foodtrack
