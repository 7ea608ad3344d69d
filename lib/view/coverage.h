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

}  // namespace foodtrack
