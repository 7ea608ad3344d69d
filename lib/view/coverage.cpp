#include "view/coverage.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace foodtrack {

std::vector<Eigen::Vector3d> SphereDirections(int count) {
  std::vector<Eigen::Vector3d> directions;
  for (int i = 0; i < count; ++i) {
    const double z = 1 - (2.0 * i + 1) / count;
    const double angle = 2 * std::numbers::pi * std::numbers::phi * i;
    const double radius = std::sqrt(1 - z * z);
    directions.emplace_back(radius * std::cos(angle), radius * std::sin(angle), z);
  }
  return directions;
}

double Coverage(std::span<const Eigen::Vector3d> sights) {
  constexpr int kDirections = 500;
  const auto shows = [&](const Eigen::Vector3d& normal) {
    return std::ranges::any_of(
        sights, [&](const Eigen::Vector3d& sight) { return sight.dot(normal) > 0.5; });
  };
  return static_cast<double>(std::ranges::count_if(SphereDirections(kDirections), shows)) /
         kDirections;
}

}  // namespace foodtrack
