#pragma once

#include <vector>

#include "track/scene.h"

namespace foodtrack {

constexpr int kMaxSceneViews = 90;
constexpr int kMaxViews = 200;

/// Bounds the memory and time of a long clip, by dropping the views that add the least: those
/// nearest in direction to another, and of many scenes those that show least. The last scene of the
/// last stretch is still being tracked, and stays.
void Thin(std::vector<std::vector<Scene>>& stretches);

}  // namespace foodtrack
