#include "mesh/geometry.h"

#include <utility>

#include "core/fail.h"
#include "foodtrack/mesh_repair.h"

namespace foodtrack {

double Area(const Mesh& mesh) {
  double area = 0;
  for (const Triangle& triangle : mesh.triangles) area += Area(mesh, triangle);
  return area;
}

double SignedVolume(const Mesh& mesh) {
  const double area = Area(mesh);
  if (area == 0) return 0;
  Eigen::Vector3d centre = Eigen::Vector3d::Zero();
  for (const Triangle& triangle : mesh.triangles) {
    centre += Area(mesh, triangle) / area * Centroid(mesh, triangle);
  }
  double sum = 0;
  for (const Triangle& triangle : mesh.triangles) {
    sum += AreaVector(mesh, triangle).dot(mesh.vertices[triangle[0]] - centre);
  }
  return sum / 3;
}

Eigen::AlignedBox3d Bounds(const Mesh& mesh) {
  Eigen::AlignedBox3d bounds;
  for (const Eigen::Vector3d& vertex : mesh.vertices) bounds.extend(vertex);
  return bounds;
}

double Size(const Mesh& mesh) { return mesh.vertices.empty() ? 0 : Bounds(mesh).diagonal().norm(); }

void RemoveUnusedVertices(Mesh& mesh) {
  std::vector<bool> used(mesh.vertices.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const int corner : triangle) used[corner] = true;
  }
  std::vector<int> new_index(used.size());
  int count = 0;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    mesh.vertices[count] = mesh.vertices[i];
    if (!mesh.colors.empty()) mesh.colors[count] = mesh.colors[i];
    new_index[i] = count++;
  }
  mesh.vertices.resize(count);
  if (!mesh.colors.empty()) mesh.colors.resize(count);
  for (Triangle& triangle : mesh.triangles) {
    for (int& corner : triangle) corner = new_index[corner];
  }
}

void ValidateMesh(const Mesh& mesh) {
  if (mesh.triangles.empty()) Fail(ErrorCode::kBadInput, "the mesh has no triangles");
  const std::size_t count = mesh.vertices.size();
  if (!mesh.colors.empty() && mesh.colors.size() != count) {
    Fail(ErrorCode::kBadInput, "the mesh has {} colours for {} vertices", mesh.colors.size(),
         count);
  }
  constexpr double kLargest = 1e30;  // Fits a file's floats, and its cube fits a double.
  for (std::size_t i = 0; i < count; ++i) {
    const Eigen::Vector3d& vertex = mesh.vertices[i];
    if (!(vertex.array().abs() < kLargest).all()) {
      Fail(ErrorCode::kBadInput, "vertex {} is ({}, {}, {}), expected finite numbers below {}", i,
           vertex.x(), vertex.y(), vertex.z(), kLargest);
    }
  }
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    for (const int corner : mesh.triangles[i]) {
      if (corner < 0 || std::cmp_greater_equal(corner, count)) {
        Fail(ErrorCode::kBadInput, "triangle {} uses vertex {}, but there are {} vertices", i,
             corner, count);
      }
    }
  }
}

}  // namespace foodtrack
