#pragma once

#include <optional>
#include <vector>

#include "track/scene.h"

namespace foodtrack {

/// One refined scene from those of a stretch in which the food stayed in sight, but jumped from
/// each to the next. Nothing if all are too short.
std::optional<Scene> Assemble(std::vector<Scene> scenes);

/// Joins a scene to the one before the food was out of sight, if it shows the same food with the
/// same shape. Otherwise notes in `later` whether a part is missing.
bool Recover(Scene& earlier, Scene& later);

}  // namespace foodtrack
