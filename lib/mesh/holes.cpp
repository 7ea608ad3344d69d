#include "mesh/holes.h"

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

void Cap(Mesh& mesh, const Loop& loop) {
  std::vector<Eigen::Vector3d> rim;
  Eigen::Vector3d centre = Eigen::Vector3d::Zero();
  for (const int vertex : loop) centre += rim.emplace_back(mesh.vertices[vertex]) / loop.size();
  const std::vector<Triangle> cap = cgal::SpanLoop(rim);
  if (cap.size() + 2 == loop.size()) {
    for (const auto& [a, b, c] : cap) mesh.triangles.push_back({loop[a], loop[b], loop[c]});
    return;
  }
  // A cone closes even a knotted rim. Where it folds over itself, the folds cancel.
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
