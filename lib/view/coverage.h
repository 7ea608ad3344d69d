#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

namespace foodtrack {

/// Unit vectors spread evenly over the sphere, in order of falling z.
std::vector<Eigen::Vector3d> SphereDirections(int count);

/// The share of a ball that would show within 60 degrees of head-on from these unit directions: a
/// quarter from one, and about half from a turn by 110 degrees.
double Coverage(std::span<const Eigen::Vector3d> sights);

/// The side of the food that lies furthest from all that was seen, such as "underside". The unit
/// directions point from the camera to the food, in the frame of the camera that names the sides.
const char* UnseenSide(std::span<const Eigen::Vector3d> sights);

}  // namespace foodtrack
