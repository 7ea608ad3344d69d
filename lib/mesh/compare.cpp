#include "mesh/compare.h"

#include <algorithm>

#include "mesh/cgal.h"
#include "mesh/geometry.h"
#include "mesh/winding.h"

namespace foodtrack {
namespace {

template <typename Predicate>
double AreaFractionWhere(const Mesh& mesh, Predicate holds_at) {
  double area = 0;
  for (const Triangle& triangle : mesh.triangles) {
    if (holds_at(Centroid(mesh, triangle))) area += Area(mesh, triangle);
  }
  return area / Area(mesh);
}

}  // namespace

double AddedAreaFraction(const Mesh& surface, const Mesh& solid, double tolerance) {
  const cgal::Search search(surface);
  return AreaFractionWhere(solid, [&](const Eigen::Vector3d& point) {
    return search.FindNearest(point).distance > tolerance;
  });
}

double StrayAreaFraction(const Mesh& surface, const Mesh& solid, double tolerance) {
  const cgal::Search search(solid);
  const WindingNumber winding(solid);
  return AreaFractionWhere(surface, [&](const Eigen::Vector3d& point) {
    return search.FindNearest(point).distance > tolerance && winding.At(point) < 0.5;
  });
}

void TransferColors(const Mesh& surface, Mesh& solid) {
  solid.colors.clear();
  if (surface.colors.empty()) return;
  const cgal::Search search(surface);
  for (const Eigen::Vector3d& vertex : solid.vertices) {
    const int nearest =
        std::ranges::min(surface.triangles[search.FindNearest(vertex).triangle], {},
                         [&](int corner) { return (surface.vertices[corner] - vertex).norm(); });
    solid.colors.push_back(surface.colors[nearest]);
  }
}

}  // namespace foodtrack
