#pragma once

#include "track/scene.h"

namespace foodtrack {

/// The similarity `earlier_from_later` under which the two scenes' outlines agree best, searched
/// for around the one under which the food did not move between them.
Eigen::Affine3d AlignOutlines(const Scene& earlier, const Scene& later);

}  // namespace foodtrack
