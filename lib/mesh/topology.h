#pragma once

#include <functional>
#include <span>
#include <vector>

#include "foodtrack/mesh.h"

// How triangles connect through their indices. No triangle may use a vertex twice.
namespace foodtrack {

/// One triangle's use of an edge, in its direction of winding.
struct Side {
  int from = 0;
  int to = 0;
  int triangle = 0;
};

/// All uses of one edge.
using Edge = std::span<const Side>;

/// The edges are listed first, so `visit` may change the mesh.
void ForEachEdge(const Mesh& mesh, const std::function<void(Edge)>& visit);

int CountEdges(const Mesh& mesh, const std::function<bool(Edge)>& counts);

/// Uses in the direction of the first side, less those against it.
int Imbalance(Edge edge);

/// Whether every edge is used as often in one direction as in the other.
bool IsClosed(const Mesh& mesh);

/// Whether two triangles meet at every edge, in opposite directions, and one fan at every vertex.
bool IsClosedManifold(const Mesh& mesh);

/// Triangles joined through edges that exactly two of them use.
struct Patches {
  std::vector<std::vector<int>> triangles;
  std::vector<bool> reversed;  ///< For each triangle: whether it winds against its patch's first.
};
Patches FindPatches(const Mesh& mesh);

/// For each corner, numbered `3 * triangle + place`, the lowest corner of its fan: of the
/// triangles round its vertex that are joined as in a patch.
std::vector<int> FindFans(const Mesh& mesh);

}  // namespace foodtrack
