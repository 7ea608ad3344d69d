#include "mesh/unite.h"

#include <algorithm>
#include <cmath>

#include "mesh/cgal.h"
#include "mesh/clean.h"
#include "mesh/geometry.h"
#include "mesh/separate.h"
#include "mesh/topology.h"
#include "mesh/winding.h"

namespace foodtrack {
namespace {

// A mesh in which coincident triangles are merged, opposite ones cancelling.
struct Layers {
  Mesh mesh;
  std::vector<int> counts;  // For each triangle, at least 1.
};

Layers MergeLayers(const Mesh& mesh) {
  std::vector<std::pair<Triangle, int>> signs;
  signs.reserve(mesh.triangles.size());
  for (Triangle triangle : mesh.triangles) {
    std::ranges::rotate(triangle, std::ranges::min_element(triangle));
    const bool ascending = triangle[1] < triangle[2];
    if (!ascending) Flip(triangle);
    signs.emplace_back(triangle, ascending ? 1 : -1);
  }
  std::ranges::sort(signs);
  Layers layers{.mesh = {.vertices = mesh.vertices}};
  for (auto it = signs.begin(); it != signs.end();) {
    Triangle triangle = it->first;
    int count = 0;
    for (; it != signs.end() && it->first == triangle; ++it) count += it->second;
    if (count == 0) continue;
    if (count < 0) Flip(triangle);
    layers.mesh.triangles.push_back(triangle);
    layers.counts.push_back(std::abs(count));
  }
  return layers;
}

Mesh Stack(const Layers& layers) {
  Mesh mesh{.vertices = layers.mesh.vertices};
  for (std::size_t i = 0; i < layers.counts.size(); ++i) {
    mesh.triangles.insert(mesh.triangles.end(), layers.counts[i], layers.mesh.triangles[i]);
  }
  return mesh;
}

void SnapToGrid(Mesh& mesh, double spacing) {
  for (Eigen::Vector3d& vertex : mesh.vertices) {
    vertex = (vertex / spacing).array().round() * spacing;
  }
  Weld(mesh);
}

// Cuts, selects and rounds until the rounded surface is clean, after Zhou et al., "Mesh
// Arrangements for Solid Geometry", 2016. What does not settle in a few rounds only grows.
std::optional<Solid> UniteOnGrid(Mesh closed, double spacing, std::int64_t& triangle_budget) {
  constexpr int kRounds = 4;
  for (int round = 0; round < kRounds && triangle_budget > 0; ++round) {
    const Mesh cut = cgal::CutAtIntersections(closed);
    triangle_budget -= std::ssize(cut.triangles);
    Mesh surface = OuterSurface(cut);
    if (!IsClosed(surface)) break;  // A sliver was too thin to tell its sides apart.
    if (surface.triangles.empty()) return Solid{};
    const double volume = SignedVolume(surface);
    SnapToGrid(surface, spacing);
    closed = surface;
    if (cgal::SelfIntersects(surface)) continue;
    SeparateContacts(surface, 4 * spacing);
    SnapToGrid(surface, spacing);
    if (IsClosedManifold(surface) && !cgal::SelfIntersects(surface)) {
      return Solid{std::move(surface), volume};
    }
  }
  return std::nullopt;
}

}  // namespace

Mesh OuterSurface(const Mesh& closed) {
  const Layers layers = MergeLayers(closed);
  const Mesh stacked = Stack(layers);
  const WindingNumber winding(stacked);
  const Mesh& mesh = layers.mesh;
  Mesh surface{.vertices = mesh.vertices};
  for (const std::vector<int>& patch : FindPatches(mesh).triangles) {
    // The number is the same all over a patch, and safest to take on its largest triangle.
    const int largest =
        std::ranges::max(patch, {}, [&](int i) { return Area(mesh, mesh.triangles[i]); });
    const Triangle& triangle = mesh.triangles[largest];
    const int step = layers.counts[largest];
    const long in_front = std::lround(winding.At(Centroid(mesh, triangle), triangle) - step / 2.0);
    if (in_front > 0 || in_front + step <= 0) continue;
    for (const int i : patch) surface.triangles.push_back(mesh.triangles[i]);
  }
  RemoveUnusedVertices(surface);
  return surface;
}

std::optional<Solid> Unite(const Mesh& closed) {
  // Near the origin, points of this grid are exact as floats, so the solid survives being saved.
  const double spacing = std::ldexp(1.0, std::ilogb(Size(closed)) - 21);
  // A dense tangle cuts into thousands of times its triangles, which is too slow to repeat.
  std::int64_t triangle_budget = 20'000 + 40 * std::ssize(closed.triangles);
  // A coarser grid for the input turns near contacts, which rounding cannot resolve, into exact
  // ones or clear gaps.
  for (const int coarseness : {1, 8, 32, 64, 128, 256, 512}) {
    Mesh coarse = closed;
    SnapToGrid(coarse, coarseness * spacing);
    if (auto solid = UniteOnGrid(std::move(coarse), spacing, triangle_budget)) {
      solid->tolerance = (coarseness + 16) * spacing;
      return solid;
    }
  }
  return std::nullopt;
}

}  // namespace foodtrack
