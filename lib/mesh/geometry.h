#pragma once

#include <Eigen/Geometry>
#include <array>

#include "foodtrack/mesh.h"

namespace foodtrack {

using Triangle = std::array<int, 3>;

/// The normal, as long as the triangle's area.
inline Eigen::Vector3d AreaVector(const Mesh& mesh, const Triangle& triangle) {
  const Eigen::Vector3d& a = mesh.vertices[triangle[0]];
  return (mesh.vertices[triangle[1]] - a).cross(mesh.vertices[triangle[2]] - a) / 2;
}

inline double Area(const Mesh& mesh, const Triangle& triangle) {
  return AreaVector(mesh, triangle).norm();
}

inline Eigen::Vector3d Centroid(const Mesh& mesh, const Triangle& triangle) {
  return (mesh.vertices[triangle[0]] + mesh.vertices[triangle[1]] + mesh.vertices[triangle[2]]) / 3;
}

inline void Flip(Triangle& triangle) { std::swap(triangle[1], triangle[2]); }

double Area(const Mesh& mesh);

/// Taken about the surface's centroid, so that it does not depend on where the mesh lies.
double SignedVolume(const Mesh& mesh);

Eigen::AlignedBox3d Bounds(const Mesh& mesh);

/// The diagonal of the bounds, which tolerances are shares of.
double Size(const Mesh& mesh);

/// Keeps the order of the others.
void RemoveUnusedVertices(Mesh& mesh);

}  // namespace foodtrack
