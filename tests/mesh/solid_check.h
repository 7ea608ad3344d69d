#pragma once

#include <gtest/gtest.h>

#include <map>
#include <utility>

#include "foodtrack/mesh_repair.h"
#include "mesh/cgal.h"
#include "mesh/geometry.h"

namespace foodtrack {

/// Checks all that a result promises. Closure and volume are worked out apart from the library.
inline void ExpectSolid(const RepairResult& result) {
  ASSERT_EQ(result.status, RepairStatus::kOk) << result.message;
  const Mesh& mesh = result.mesh;
  std::map<std::pair<int, int>, int> sides;
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const auto& side : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) ++sides[side];
    const auto corner = [&](int i) { return Eigen::Vector3d(mesh.vertices[i] - mesh.vertices[0]); };
    volume += corner(a).dot(corner(b).cross(corner(c))) / 6;
  }
  for (const auto& [side, count] : sides) {
    ASSERT_TRUE(count == 1 && sides.contains({side.second, side.first}));
  }
  EXPECT_GT(volume, 0);
  EXPECT_NEAR(volume / result.volume.value(), 1, 1e-4);
  EXPECT_FALSE(cgal::SelfIntersects(mesh));
}

}  // namespace foodtrack
