#pragma once

#include "track/scene.h"

namespace foodtrack {

/// Looks for each landmark's patch in every view that faces it, within `radius_px` of where the
/// poses put it, and replaces its sightings. Views from any time qualify, so this closes loops; and
/// all are compared with one patch, so the drift of frame-to-frame tracking goes.
void Rematch(Scene& scene, int radius_px);

}  // namespace foodtrack
