#pragma once

#include "track/scene.h"

namespace foodtrack {

/// Recognises the food of `earlier` in `later` by its markings, and if so moves `later` into the
/// earlier frame and unit.
bool Relocalize(const Scene& earlier, Scene& later);

/// Whether the views of a relocalized scene look through a part that the earlier one had.
bool LostAPart(const Scene& earlier, const Scene& later);

/// Appends a relocalized scene.
void Join(Scene& earlier, Scene later);

}  // namespace foodtrack
