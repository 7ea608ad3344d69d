#include "synthetic/solid.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace foodtrack::synthetic {

std::optional<double> Solid::Cast(const Eigen::Vector3d& origin,
                                  const Eigen::Vector3d& direction) const {
  constexpr double kTouchM = 1e-5;
  const Eigen::Vector3d unit = direction.normalized();
  const double middle = -origin.dot(unit);
  const double half_chord_squared = radius_m * radius_m - (origin + middle * unit).squaredNorm();
  if (half_chord_squared < 0) return std::nullopt;
  const double half_chord = std::sqrt(half_chord_squared);
  for (double along = middle - half_chord; along < middle + half_chord;) {
    const double distance = distance_m(origin + along * unit);
    along += distance;
    if (distance < kTouchM) return along / direction.norm();
  }
  return std::nullopt;
}

Eigen::Vector3d Solid::SurfaceAlong(const Eigen::Vector3d& direction) const {
  const Eigen::Vector3d outside = 2 * radius_m * direction.normalized();
  return outside * (1 - Cast(outside, -outside).value());
}

Eigen::Vector3d Solid::Normal(const Eigen::Vector3d& point) const {
  const double here = distance_m(point);
  const auto slope = [&](int axis) {
    return distance_m(point + 1e-6 * Eigen::Vector3d::Unit(axis)) - here;
  };
  return Eigen::Vector3d(slope(0), slope(1), slope(2)).normalized();
}

double Solid::VolumeMl() const {
  constexpr int kHalfSide = 50;
  const double spacing = radius_m / (kHalfSide - 1);
  double cells = 0;
  for (int x = -kHalfSide; x < kHalfSide; ++x) {
    for (int y = -kHalfSide; y < kHalfSide; ++y) {
      for (int z = -kHalfSide; z < kHalfSide; ++z) {
        const Eigen::Vector3d middle = spacing * Eigen::Vector3d(x + 0.5, y + 0.5, z + 0.5);
        cells += std::clamp(0.5 - distance_m(middle) / spacing, 0.0, 1.0);
      }
    }
  }
  return 1e6 * cells * std::pow(spacing, 3);
}

Mesh Solid::ToMesh() const {
  constexpr int kRings = 31;
  constexpr int kAround = 64;
  Mesh mesh;
  for (int ring = 0; ring < kRings; ++ring) {
    const double polar = std::numbers::pi * (ring + 1) / (kRings + 1);
    for (int i = 0; i < kAround; ++i) {
      const double azimuth = 2 * std::numbers::pi * i / kAround;
      mesh.vertices.push_back(SurfaceAlong({std::sin(polar) * std::cos(azimuth),
                                            std::sin(polar) * std::sin(azimuth), std::cos(polar)}));
    }
  }
  mesh.vertices.push_back(SurfaceAlong({0, 0, 1}));
  mesh.vertices.push_back(SurfaceAlong({0, 0, -1}));
  const auto at = [](int ring, int i) {
    if (ring < 0) return kRings * kAround;
    return ring == kRings ? kRings * kAround + 1 : ring * kAround + i % kAround;
  };
  for (int ring = 0; ring < kRings; ++ring) {
    for (int i = 0; i < kAround; ++i) {
      mesh.triangles.push_back({at(ring, i), at(ring, i + 1), at(ring - 1, i + 1)});
      mesh.triangles.push_back({at(ring, i), at(ring + 1, i), at(ring, i + 1)});
    }
  }
  return mesh;
}

Solid Potato() {
  const auto distance = [](const Eigen::Vector3d& point) {
    const Eigen::Array3d inverse_axes = Eigen::Array3d(0.05, 0.035, 0.028).inverse();
    const Eigen::Array3d on_ball = point.array() * inverse_axes;
    const double level = on_ball.matrix().norm();
    return level * (level - 1) / (on_ball * inverse_axes).matrix().norm();
  };
  return {distance, 0.051};
}

Solid Brick() {
  const auto distance = [](const Eigen::Vector3d& point) {
    constexpr double kRoundingM = 0.008;
    const Eigen::Array3d beyond =
        point.array().abs() - Eigen::Array3d(0.045, 0.03, 0.02) + kRoundingM;
    return beyond.max(0).matrix().norm() + std::min(beyond.maxCoeff(), 0.0) - kRoundingM;
  };
  return {distance, 0.054};
}

Solid Bowl() { return WithoutBall(Brick(), {0, 0, -0.036}, 0.03); }

Solid Ring() {
  const auto distance = [](const Eigen::Vector3d& point) {
    return Eigen::Vector2d(point.head<2>().norm() - 0.034, point.z()).norm() - 0.016;
  };
  return {distance, 0.051};
}

Solid WithoutBall(const Solid& solid, const Eigen::Vector3d& centre_m, double radius_m) {
  const auto distance = [=](const Eigen::Vector3d& point) {
    return std::max(solid.distance_m(point), radius_m - (point - centre_m).norm());
  };
  return {distance, solid.radius_m};
}

}  // namespace foodtrack::synthetic
