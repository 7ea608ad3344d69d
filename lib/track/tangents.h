#pragma once

#include <Eigen/Core>
#include <array>
#include <cmath>
#include <optional>

#include "view/outline.h"

// Two views of any solid share two planes that pass through both cameras and just touch it. Each
// shows as a tangent of the outline in either picture (Cipolla and Giblin's frontier points). That
// ties every pair of poses together without any texture, and does not drift.
namespace foodtrack {

struct PosedOutline {
  const Outline& outline;
  Camera camera;
  Rigid3d cam_from_object;
};

/// The corners at which two outlines touch one of their shared planes; `side` is 1 or -1. Nothing
/// if the line through the cameras is too short, or passes through the food or close to it.
std::optional<std::array<OutlineCorner, 2>> Touch(const PosedOutline& first,
                                                  const PosedOutline& second, double side);

/// The angle between the planes through `axis`, the line from the first camera to the second, and
/// each camera's ray to its corner. It is given as a distance in the pictures at z = 1, and is
/// positive if the first reaches further.
template <typename Vector>
auto PlaneGap(const Vector& axis, const Vector& first_ray, const Vector& second_ray, double side) {
  using std::sqrt;
  const Vector first = axis.cross(first_ray);
  const Vector second = axis.cross(second_ray);
  return side * second.cross(first).dot(axis) /
         (axis.squaredNorm() * sqrt(0.5 * (first.squaredNorm() + second.squaredNorm())));
}

/// For both shared planes, by how many pixels the first outline reaches beyond the second; NaN if
/// there is no such plane, or a corner is hidden.
std::array<double, 2> TangentExcess(const PosedOutline& first, const PosedOutline& second);

}  // namespace foodtrack
