#pragma once

#include <optional>

#include "track/scene.h"

namespace foodtrack {

/// The similarity `earlier_from_later`, if the food is recognised by its markings.
std::optional<Eigen::Affine3d> Relocalize(const Scene& earlier, const Scene& later);

}  // namespace foodtrack
