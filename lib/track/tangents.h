#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>

#include "view/outline.h"

// Two views of any solid share two planes that pass through both cameras and just touch it. Each
// shows as a tangent of the outline in either picture (Cipolla and Giblin's frontier points). That
// ties every pair of poses together without any texture, and does not drift.
namespace foodtrack {

struct PosedOutline {
  const Outline& outline;
  const Camera& camera;
  const Rigid3d& cam_from_object;

  Eigen::Vector3d position() const {
    return -(cam_from_object.linear().transpose() * cam_from_object.translation());
  }
};

/// The corners at which two outlines touch one of their shared planes; `side` is 1 or -1. Nothing
/// if the line through the cameras is too short, or passes through the food or close to it;
/// `margin` multiplies both limits.
std::optional<std::array<OutlineCorner, 2>> Touch(const PosedOutline& first,
                                                  const PosedOutline& second, double side,
                                                  double margin = 1);

/// The angle between the planes through `axis`, the line from the first camera to the second, and
/// each camera's ray to its corner. It is given as a distance in the pictures at z = 1, and is
/// positive if the first reaches further.
double PlaneGap(const Eigen::Vector3d& axis, const Eigen::Vector3d& first_ray,
                const Eigen::Vector3d& second_ray, double side);

/// For both shared planes, by how many pixels the first outline reaches beyond the second; NaN if
/// there is no such plane, or a corner is hidden.
std::array<double, 2> TangentExcess(const PosedOutline& first, const PosedOutline& second);

}  // namespace foodtrack
