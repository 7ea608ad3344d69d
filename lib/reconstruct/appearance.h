#pragma once

#include <span>
#include <vector>

#include "foodtrack/frame.h"
#include "foodtrack/mesh.h"
#include "view/hull.h"

namespace foodtrack {

/// Colours each vertex from the keyframes that show it, and grey if none does. Returns which were
/// seen. `field` is the distance field that the mesh came from.
std::vector<bool> Paint(std::span<const Keyframe> keyframes, const Grid& field, Mesh& mesh);

}  // namespace foodtrack
