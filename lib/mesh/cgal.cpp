#include "mesh/cgal.h"

#include <CGAL/AABB_traits_3.h>
#include <CGAL/AABB_tree.h>
#include <CGAL/AABB_triangle_primitive_3.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/autorefinement.h>
#include <CGAL/Polygon_mesh_processing/self_intersections.h>
#include <CGAL/Polygon_mesh_processing/triangulate_hole.h>
#include <CGAL/Surface_mesh.h>
#include <CGAL/alpha_wrap_3.h>

namespace foodtrack::cgal {
namespace {

namespace pmp = CGAL::Polygon_mesh_processing;
using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Point = Kernel::Point_3;
using Faces = std::vector<std::array<std::size_t, 3>>;

Point ToPoint(const Eigen::Vector3d& point) { return {point.x(), point.y(), point.z()}; }

Eigen::Vector3d ToEigen(const Point& point) { return {point.x(), point.y(), point.z()}; }

std::vector<Point> ToPoints(const std::vector<Eigen::Vector3d>& vertices) {
  std::vector<Point> points;
  points.reserve(vertices.size());
  for (const Eigen::Vector3d& vertex : vertices) points.push_back(ToPoint(vertex));
  return points;
}

Faces ToFaces(const Mesh& mesh) {
  Faces faces(mesh.triangles.size());
  for (std::size_t i = 0; i < faces.size(); ++i) {
    std::ranges::copy(mesh.triangles[i], faces[i].begin());
  }
  return faces;
}

}  // namespace

bool SelfIntersects(const Mesh& mesh) {
  return pmp::does_triangle_soup_self_intersect(ToPoints(mesh.vertices), ToFaces(mesh));
}

Mesh CutAtIntersections(const Mesh& mesh) {
  std::vector<Point> points = ToPoints(mesh.vertices);
  Faces faces = ToFaces(mesh);
  pmp::autorefine_triangle_soup(points, faces);
  Mesh cut;
  for (const Point& point : points) cut.vertices.push_back(ToEigen(point));
  for (const auto& face : faces) std::ranges::copy(face, cut.triangles.emplace_back().begin());
  return cut;
}

std::vector<std::array<int, 3>> SpanLoop(const std::vector<Eigen::Vector3d>& loop) {
  std::vector<CGAL::Triple<int, int, int>> patch;
  pmp::triangulate_hole_polyline(ToPoints(loop), std::back_inserter(patch),
                                 CGAL::parameters::do_not_use_cubic_algorithm(true));
  std::vector<std::array<int, 3>> triangles;
  triangles.reserve(patch.size());
  for (const auto& face : patch) {
    // In ascending order, three corners of a polygon wind as it does.
    std::ranges::sort(triangles.emplace_back(std::array{face.first, face.second, face.third}));
  }
  return triangles;
}

Mesh Wrap(const Mesh& mesh, double alpha, double offset) {
  CGAL::Surface_mesh<Point> wrap;
  CGAL::alpha_wrap_3(ToPoints(mesh.vertices), ToFaces(mesh), alpha, offset, wrap);
  wrap.collect_garbage();
  Mesh result;
  for (const auto vertex : wrap.vertices()) result.vertices.push_back(ToEigen(wrap.point(vertex)));
  for (const auto face : wrap.faces()) {
    int* corner = result.triangles.emplace_back().data();
    for (const auto vertex : wrap.vertices_around_face(wrap.halfedge(face))) {
      *corner++ = vertex.idx();
    }
  }
  return result;
}

struct Search::Tree {
  using Triangles = std::vector<Kernel::Triangle_3>;
  using Primitive = CGAL::AABB_triangle_primitive_3<Kernel, Triangles::const_iterator>;
  Triangles triangles;
  CGAL::AABB_tree<CGAL::AABB_traits_3<Kernel, Primitive>> boxes;
};

Search::Search(const Mesh& mesh) : tree_(std::make_unique<Tree>()) {
  const std::vector<Point> points = ToPoints(mesh.vertices);
  for (const auto& [a, b, c] : mesh.triangles) {
    tree_->triangles.emplace_back(points[a], points[b], points[c]);
  }
  for (auto it = tree_->triangles.cbegin(); it != tree_->triangles.cend(); ++it) {
    // CGAL's predicates are undefined on triangles without area.
    if (!it->is_degenerate()) tree_->boxes.insert(Tree::Primitive(it));
  }
}

Search::~Search() = default;

bool Search::RayHits(const Eigen::Vector3d& origin, const Eigen::Vector3d& direction) const {
  return tree_->boxes.do_intersect(Kernel::Ray_3(ToPoint(origin), ToPoint(origin + direction)));
}

Search::Nearest Search::FindNearest(const Eigen::Vector3d& point) const {
  const auto [nearest, triangle] = tree_->boxes.closest_point_and_primitive(ToPoint(point));
  return {static_cast<int>(triangle - tree_->triangles.cbegin()),
          (ToEigen(nearest) - point).norm()};
}

}  // namespace foodtrack::cgal
