#include "mesh/clean.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "mesh/geometry.h"
#include "mesh/topology.h"

namespace foodtrack {
namespace {

// For each item, the index of the first that has the same key.
template <typename Item, typename Key>
std::vector<int> FirstEqual(const std::vector<Item>& items, Key key) {
  std::vector<std::pair<decltype(key(items[0])), int>> sorted;
  sorted.reserve(items.size());
  for (const Item& item : items) sorted.emplace_back(key(item), sorted.size());
  std::ranges::sort(sorted);
  std::vector<int> first(items.size());
  for (std::size_t i = 0, run = 0; i < sorted.size(); ++i) {
    if (sorted[i].first != sorted[run].first) run = i;
    first[sorted[i].second] = sorted[run].second;
  }
  return first;
}

// How far each vertex of an open edge may move: too little to collapse an edge or change the shape.
std::map<int, double> FindReaches(const Mesh& mesh) {
  const double limit = 1e-3 * Size(mesh);
  std::map<int, double> reaches;
  ForEachEdge(mesh, [&](Edge edge) {
    if (edge.size() != 1) return;
    const double length = (mesh.vertices[edge[0].from] - mesh.vertices[edge[0].to]).norm();
    for (const int vertex : {edge[0].from, edge[0].to}) {
      double& reach = reaches.try_emplace(vertex, limit).first->second;
      reach = std::min(reach, 0.1 * length);
    }
  });
  return reaches;
}

int CountOddEdges(const Mesh& mesh) {
  return CountEdges(mesh, [](Edge edge) { return edge.size() % 2 == 1; });
}

}  // namespace

void MergeEqualVertices(Mesh& mesh) {
  const std::vector<int> first = FirstEqual(mesh.vertices, [](const Eigen::Vector3d& vertex) {
    return std::array{vertex.x(), vertex.y(), vertex.z()};
  });
  for (Triangle& triangle : mesh.triangles) {
    for (int& corner : triangle) corner = first[corner];
  }
  RemoveUnusedVertices(mesh);
}

int Weld(Mesh& mesh) {
  MergeEqualVertices(mesh);
  const int removed = std::erase_if(mesh.triangles, [](const Triangle& t) {
    return t[0] == t[1] || t[1] == t[2] || t[2] == t[0];
  });
  RemoveUnusedVertices(mesh);
  return removed;
}

int SealCracks(Mesh& mesh) {
  struct Candidate {
    double height;
    double reach;
    int vertex;
  };
  // A sweep along no axis, since a flat rim tends to have one height along those.
  const Eigen::Vector3d up = Eigen::Vector3d(0.37, 0.59, 0.71).normalized();
  std::vector<Candidate> sweep;
  for (const auto& [vertex, reach] : FindReaches(mesh)) {
    sweep.push_back({mesh.vertices[vertex].dot(up), reach, vertex});
  }
  std::ranges::sort(sweep, {}, &Candidate::height);
  int moved = 0;
  for (auto a = sweep.begin(); a != sweep.end(); ++a) {
    for (auto b = a + 1; b != sweep.end() && b->height - a->height < a->reach; ++b) {
      const double gap = (mesh.vertices[a->vertex] - mesh.vertices[b->vertex]).norm();
      if (gap >= std::min(a->reach, b->reach)) continue;
      mesh.vertices[b->vertex] = mesh.vertices[a->vertex];
      b->reach = 0;
      ++moved;
    }
  }
  return moved;
}

int RemoveDuplicates(Mesh& mesh) {
  const std::vector<int> first = FirstEqual(mesh.triangles, [](Triangle triangle) {
    std::ranges::sort(triangle);
    return triangle;
  });
  Mesh single{.vertices = mesh.vertices};
  for (int i = 0; i < std::ssize(first); ++i) {
    if (first[i] == i) single.triangles.push_back(mesh.triangles[i]);
  }
  const int removed = mesh.triangles.size() - single.triangles.size();
  // With every triangle there twice, the even edges say nothing about walls.
  const bool all_repeated = removed >= std::ssize(single.triangles);
  if (removed == 0 || (!all_repeated && CountOddEdges(single) > CountOddEdges(mesh))) return 0;
  mesh.triangles = std::move(single.triangles);
  return removed;
}

}  // namespace foodtrack
