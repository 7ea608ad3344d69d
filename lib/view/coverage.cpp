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

const char* UnseenSide(std::span<const Eigen::Vector3d> sights) {
  const auto nearness = [&](const Eigen::Vector3d& wanted) {
    double most = -1;
    for (const Eigen::Vector3d& sight : sights) most = std::max(most, sight.dot(wanted));
    return most;
  };
  const Eigen::Vector3d outward = -std::ranges::min(SphereDirections(200), {}, nearness);
  if (outward.z() > 0.8) return "back";
  if (std::abs(outward.x()) > std::abs(outward.y())) {
    return outward.x() > 0 ? "right side" : "left side";
  }
  return outward.y() > 0 ? "underside" : "top";
}

}  // namespace foodtrack
