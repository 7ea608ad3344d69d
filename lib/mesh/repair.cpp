#include "mesh/repair.h"

#include <cmath>

#include "core/fail.h"
#include "mesh/clean.h"
#include "mesh/geometry.h"
#include "mesh/topology.h"

namespace foodtrack {
namespace {

// Of thickness to width. A tortilla has 0.005, and a sheet of paper 0.0004.
constexpr double kMinThickness = 0.001;

void Clean(Mesh& mesh, RepairReport& report) {
  report.degenerate_triangles = Weld(mesh);
  report.sealed_vertices = SealCracks(mesh);
  if (report.sealed_vertices > 0) report.degenerate_triangles += Weld(mesh);
  report.duplicate_triangles = RemoveDuplicates(mesh);
  report.non_manifold_edges = CountEdges(mesh, [](Edge edge) { return edge.size() > 2; });
}

void RequireSurface(const Mesh& mesh) {
  const double area = Area(mesh);
  if (area == 0) RefuseSheet("its triangles have no area");
  std::vector<int> open_sides(mesh.triangles.size());
  ForEachEdge(mesh, [&](Edge edge) { open_sides[edge[0].triangle] += edge.size() == 1; });
  double loose_area = 0;
  for (std::size_t i = 0; i < open_sides.size(); ++i) {
    if (open_sides[i] == 3) loose_area += Area(mesh, mesh.triangles[i]);
  }
  if (loose_area > area / 2) {
    throw Refusal{RepairStatus::kLooseTriangles,
                  fmt::format("the mesh encloses no volume: {:.0f}% of it is loose triangles that "
                              "share no edge",
                              100 * loose_area / area)};
  }
}

}  // namespace

void RefuseSheet(std::string_view why) {
  throw Refusal{RepairStatus::kSheet,
                fmt::format("the mesh is a sheet that encloses no volume: {}", why)};
}

void RequireThickness(const Solid& solid) {
  const double one_side = Area(solid.mesh) / 2;
  if (solid.volume <= kMinThickness * one_side * std::sqrt(one_side)) {
    RefuseSheet("its two sides lie on each other");
  }
}

RepairResult RepairWith(Solidify solidify, const Mesh& mesh) {
  ValidateMesh(mesh);
  RepairResult result;
  try {
    Mesh surface = mesh;
    Clean(surface, result.report);
    RequireSurface(surface);
    Solid solid = solidify(std::move(surface), result.report);
    result.report.shells = FindPatches(solid.mesh).triangles.size();
    result.status = RepairStatus::kOk;
    result.volume = solid.volume;
    result.mesh = std::move(solid.mesh);
  } catch (const Refusal& refusal) {
    result.status = refusal.status;
    result.message = refusal.message;
  } catch (const std::logic_error& error) {  // The base of CGAL's exceptions.
    Fail(ErrorCode::kInternal, "mesh repair failed: {}", error.what());
  }
  return result;
}

RepairResult RepairMesh(const Mesh& mesh) { return RepairWith(FOODTRACK_SOLIDIFY, mesh); }

}  // namespace foodtrack
