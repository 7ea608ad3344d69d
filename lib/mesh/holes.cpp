#include "mesh/holes.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "mesh/cgal.h"
#include "mesh/geometry.h"
#include "mesh/topology.h"

namespace foodtrack {
namespace {

using Loop = std::vector<int>;

// The sides that would balance every edge, as from -> to. As many enter a vertex as leave it.
std::multimap<int, int> FindMissingSides(const Mesh& mesh) {
  std::multimap<int, int> missing;
  ForEachEdge(mesh, [&](Edge edge) {
    const int excess = Imbalance(edge);
    for (int i = 0; i < excess; ++i) missing.emplace(edge[0].to, edge[0].from);
    for (int i = 0; i > excess; --i) missing.emplace(edge[0].from, edge[0].to);
  });
  return missing;
}

// Splits off a loop whenever the walk meets itself, so holes that share a vertex stay apart.
std::vector<Loop> TraceLoops(std::multimap<int, int> sides) {
  std::vector<Loop> loops;
  while (!sides.empty()) {
    Loop path = {sides.begin()->first};
    std::unordered_map<int, std::size_t> place_in_path = {{path[0], 0}};
    do {
      const int next = sides.extract(path.back()).mapped();
      const auto [entry, is_new] = place_in_path.emplace(next, path.size());
      if (is_new) {
        path.push_back(next);
        continue;
      }
      const std::size_t start = entry->second;
      loops.emplace_back(path.begin() + start, path.end());
      for (; path.size() > start + 1; path.pop_back()) place_in_path.erase(path.back());
    } while (path.size() > 1);
  }
  return loops;
}

using Rim = std::vector<Eigen::Vector3d>;

// Of the line, so that it does not lean to where the vertices are dense.
Eigen::Vector3d CentreOf(const Rim& rim) {
  Eigen::Vector3d moment = Eigen::Vector3d::Zero();
  double total_length = 0;
  for (std::size_t i = 0; i < rim.size(); ++i) {
    const Eigen::Vector3d& next = rim[(i + 1) % rim.size()];
    const double length = (next - rim[i]).norm();
    moment += length * (rim[i] + next) / 2;
    total_length += length;
  }
  return moment / total_length;
}

// Whether the triangles from the centre to the rim all face nearly one way.
bool ConeIsFlat(const Rim& rim, const Eigen::Vector3d& centre) {
  constexpr double kMinCosine = 0.9;
  std::vector<Eigen::Vector3d> normals;
  Eigen::Vector3d mean = Eigen::Vector3d::Zero();
  for (std::size_t i = 0; i < rim.size(); ++i) {
    mean += normals.emplace_back((rim[i] - centre).cross(rim[(i + 1) % rim.size()] - centre));
  }
  return std::ranges::all_of(normals, [&](const Eigen::Vector3d& normal) {
    return normal.dot(mean) > kMinCosine * normal.norm() * mean.norm();
  });
}

// On a wavy rim a flat cone lies at the mean height, where chords may all join crests or troughs.
// A cone also closes a knotted rim that CGAL cannot: where it folds over itself, the folds cancel.
void Cap(Mesh& mesh, const Loop& loop) {
  Rim rim;
  for (const int vertex : loop) rim.push_back(mesh.vertices[vertex]);
  const Eigen::Vector3d centre = CentreOf(rim);
  if (loop.size() <= 4 || !ConeIsFlat(rim, centre)) {
    const std::vector<Triangle> cap = cgal::SpanLoop(rim);
    if (cap.size() + 2 == loop.size()) {
      for (const auto& [a, b, c] : cap) mesh.triangles.push_back({loop[a], loop[b], loop[c]});
      return;
    }
  }
  const int apex = mesh.vertices.size();
  mesh.vertices.push_back(centre);
  for (std::size_t i = 0; i < loop.size(); ++i) {
    mesh.triangles.push_back({loop[i], loop[(i + 1) % loop.size()], apex});
  }
}

}  // namespace

int CapHoles(Mesh& mesh) {
  mesh.colors.clear();
  const std::vector<Loop> loops = TraceLoops(FindMissingSides(mesh));
  for (const Loop& loop : loops) Cap(mesh, loop);
  return loops.size();
}

}  // namespace foodtrack
