#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <vector>

namespace foodtrack {

/// Triangles wind counter-clockwise when seen from outside.
struct Mesh {
  std::vector<Eigen::Vector3d> vertices;
  std::vector<std::array<int, 3>> triangles;
  std::vector<std::array<std::uint8_t, 3>> colors;  ///< sRGB for each vertex, or empty.
};

}  // namespace foodtrack
