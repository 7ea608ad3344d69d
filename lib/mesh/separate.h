#pragma once

#include "foodtrack/mesh.h"

namespace foodtrack {

/// Where a solid touches itself along an edge or at a point, gives each side vertices of its own
/// and draws them back by `gap`. Other programs merge equal vertices, and would find it pinched.
/// No triangles may cross or coincide.
void SeparateContacts(Mesh& solid, double gap);

}  // namespace foodtrack
