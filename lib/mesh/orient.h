#pragma once

#include "foodtrack/mesh.h"

namespace foodtrack {

/// Turns triangles to face outward, and returns how many. Surfaces that cannot be seen from
/// outside keep their winding relative to the rest, so a cavity stays a cavity.
int OrientOutward(Mesh& mesh);

}  // namespace foodtrack
