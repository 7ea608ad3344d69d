#pragma once

#include <optional>
#include <span>
#include <vector>

#include "track/scene.h"

// How well the masks of posed views agree with each other.
namespace foodtrack {

/// The mean distance by which rays along the masks' edges pass the visual hull, as a share of the
/// food's radius. Near 0 if one solid explains all masks.
double Disagreement(const Scene& scene);

/// For the views from `first` up to `end`: one is trusted if its outline agrees with the others or,
/// lacking one, if markings fix it.
std::vector<bool> TrustedViews(const Scene& scene, int first, int end);

/// Whether the later views' outlines fall short of the earlier ones', in one adjusted scene.
bool LostAPart(std::span<const View> earlier, std::span<const View> later);

/// The first view after a part was plainly lost while the food stayed in sight, if that happened.
std::optional<int> FindBite(std::span<const View> views);

}  // namespace foodtrack
