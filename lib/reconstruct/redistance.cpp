#include "reconstruct/redistance.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace foodtrack {
namespace {

// A node's distance from those of its nearest neighbour along each axis (Zhao's fast sweeping).
float Extend(std::array<float, 3> near) {
  if (near[0] > near[1]) std::swap(near[0], near[1]);
  if (near[1] > near[2]) std::swap(near[1], near[2]);
  if (near[0] > near[1]) std::swap(near[0], near[1]);
  float distance = near[0] + 1;
  float sum = near[0];
  float squares = near[0] * near[0];
  for (int count = 2; count <= 3 && distance > near[count - 1]; ++count) {
    sum += near[count - 1];
    squares += near[count - 1] * near[count - 1];
    distance = (sum + std::sqrt(std::max(0.0F, sum * sum - count * (squares - 1)))) / count;
  }
  return distance;
}

}  // namespace

void Redistance(Grid& field) {
  const std::vector<float>& values = field.values;
  const Eigen::Array3i strides(1, field.size.x(), field.size.x() * field.size.y());
  // At the box's faces a node stands in for its missing neighbour.
  const auto neighbours = [&](const Eigen::Array3i& cell, std::size_t i, int axis) {
    return std::array{cell[axis] > 0 ? i - strides[axis] : i,
                      cell[axis] + 1 < field.size[axis] ? i + strides[axis] : i};
  };

  std::vector<float> distances(values.size(), field.size.sum());
  std::vector<std::uint8_t> on_surface(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Eigen::Array3i cell = field.Cell(i);
    Eigen::Vector3f slope;
    for (int axis = 0; axis < 3; ++axis) {
      const auto [before, after] = neighbours(cell, i, axis);
      slope[axis] = std::abs(values[after] - values[before]) / 2;
      for (const std::size_t other : {before, after}) {
        if ((values[other] < 0) == (values[i] < 0)) continue;
        slope[axis] = std::abs(values[other] - values[i]);
        on_surface[i] = 1;
      }
    }
    if (on_surface[i]) distances[i] = std::abs(values[i]) / slope.norm();
  }

  for (int sweep = 0; sweep < 8; ++sweep) {
    const auto along = [&](int axis, int step) {
      return (sweep >> axis & 1) != 0 ? field.size[axis] - 1 - step : step;
    };
    for (int z = 0; z < field.size.z(); ++z) {
      for (int y = 0; y < field.size.y(); ++y) {
        for (int x = 0; x < field.size.x(); ++x) {
          const Eigen::Array3i cell(along(0, x), along(1, y), along(2, z));
          const std::size_t i = field.Index(cell);
          if (on_surface[i]) continue;
          const auto nearer = [&](int axis) {
            const auto [before, after] = neighbours(cell, i, axis);
            return std::min(distances[before], distances[after]);
          };
          distances[i] = std::min(distances[i], Extend({nearer(0), nearer(1), nearer(2)}));
        }
      }
    }
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    field.values[i] = (values[i] < 0 ? -1 : 1) * distances[i] * field.spacing;
  }
}

}  // namespace foodtrack
