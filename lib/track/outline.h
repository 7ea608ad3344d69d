#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "foodtrack/frame.h"

// Two views of any solid share two planes that pass through both cameras and just touch it. Each
// shows as a tangent of the outline in either picture (Cipolla and Giblin's frontier points). That
// ties every pair of poses together without any texture, and does not drift.
namespace foodtrack {

struct OutlineCorner {
  Eigen::Vector2d pixel;
  bool hidden = false;  ///< The food may go on here, behind a hand or beyond the picture.
};

/// The convex hull of the food's pixels.
using Outline = std::vector<OutlineCorner>;

Outline FindOutline(const Frame& frame);

/// The corner whose ray is turned furthest about `axis`, toward `side`. Both are in the camera's
/// frame, and at a right angle. Nothing if the axis passes through the food or close to it.
std::optional<OutlineCorner> TangentCorner(const Outline& outline, const Camera& camera,
                                           const Eigen::Vector3d& axis,
                                           const Eigen::Vector3d& side);

}  // namespace foodtrack
