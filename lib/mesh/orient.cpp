#include "mesh/orient.h"

#include <random>

#include "mesh/cgal.h"
#include "mesh/geometry.h"
#include "mesh/topology.h"

namespace foodtrack {
namespace {

// The winding of most of its area wins.
void MakeConsistent(Mesh& mesh, const std::vector<int>& patch, const std::vector<bool>& reversed) {
  double vote = 0;
  for (const int i : patch) vote += Area(mesh, mesh.triangles[i]) * (reversed[i] ? 1 : -1);
  for (const int i : patch) {
    if (reversed[i] != (vote > 0)) Flip(mesh.triangles[i]);
  }
}

// Whether clearly more rays escape from its back than from its front (Takayama et al., "A Simple
// Method for Correcting Facet Orientations in Polygon Meshes Based on Ray Casting", 2014).
bool ShowsItsBack(const Mesh& mesh, const std::vector<int>& patch, const cgal::Search& search,
                  double size, int rays, std::mt19937& random) {
  std::vector<double> areas;
  areas.reserve(patch.size());
  for (const int i : patch) areas.push_back(Area(mesh, mesh.triangles[i]));
  if (std::ranges::max(areas) == 0) return false;
  std::discrete_distribution<std::size_t> pick(areas.begin(), areas.end());
  std::normal_distribution<double> gaussian;
  int front = 0;
  int back = 0;
  for (int ray = 0; ray < rays; ++ray) {
    const Triangle& triangle = mesh.triangles[patch[pick(random)]];
    const Eigen::Vector3d normal = AreaVector(mesh, triangle).normalized();
    const Eigen::Vector3d scatter{gaussian(random), gaussian(random), gaussian(random)};
    const Eigen::Vector3d direction = size * (normal + 0.99 * scatter.normalized());
    const Eigen::Vector3d start = Centroid(mesh, triangle);
    const Eigen::Vector3d clearance = 1e-8 * size * normal;
    front += !search.RayHits(start + clearance, direction);
    back += !search.RayHits(start - clearance, -direction);
  }
  return back > 1.5 * front;
}

void TurnPatchesThatShowTheirBacks(Mesh& mesh, const Patches& patches) {
  const cgal::Search search(mesh);
  const double size = Size(mesh);
  const int rays = std::clamp<int>(200'000 / patches.triangles.size(), 8, 256);
  std::mt19937 random(1);
  for (const std::vector<int>& patch : patches.triangles) {
    if (!ShowsItsBack(mesh, patch, search, size, rays, random)) continue;
    for (const int i : patch) Flip(mesh.triangles[i]);
  }
}

}  // namespace

int OrientOutward(Mesh& mesh) {
  const std::vector<Triangle> before = mesh.triangles;
  const Patches patches = FindPatches(mesh);
  for (const std::vector<int>& patch : patches.triangles) {
    MakeConsistent(mesh, patch, patches.reversed);
  }
  if (SignedVolume(mesh) < 0) std::ranges::for_each(mesh.triangles, Flip);
  if (patches.triangles.size() > 1) TurnPatchesThatShowTheirBacks(mesh, patches);
  int flipped = 0;
  for (std::size_t i = 0; i < before.size(); ++i) flipped += before[i] != mesh.triangles[i];
  return flipped;
}

}  // namespace foodtrack
