#pragma once

#include "foodtrack/mesh.h"

namespace foodtrack {

/// Appends a cap over each rim, wound to match it, so that `IsClosed` holds. Caps may cross the
/// mesh and each other. Colours are dropped. Returns the number of rims.
int CapHoles(Mesh& mesh);

}  // namespace foodtrack
