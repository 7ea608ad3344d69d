#include "mesh/topology.h"

#include <algorithm>
#include <numeric>

namespace foodtrack {
namespace {

// Each set is named by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parent_(size) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  int Find(int member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void Join(int a, int b) {
    a = Find(a);
    b = Find(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<int> parent_;
};

int Low(const Side& side) { return std::min(side.from, side.to); }
int High(const Side& side) { return std::max(side.from, side.to); }

template <typename Visit>
void ForEachSide(const Mesh& mesh, Visit visit) {
  for (int i = 0; i < std::ssize(mesh.triangles); ++i) {
    const auto& triangle = mesh.triangles[i];
    for (int k = 0; k < 3; ++k) visit(Side{triangle[k], triangle[(k + 1) % 3], i});
  }
}

}  // namespace

void ForEachEdge(const Mesh& mesh, const std::function<void(Edge)>& visit) {
  // A counting sort by the lower vertex leaves only a few sides to compare.
  std::vector<std::size_t> starts(mesh.vertices.size() + 1);
  ForEachSide(mesh, [&](const Side& side) { ++starts[Low(side)]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Side> sides(starts.back());
  ForEachSide(mesh, [&](const Side& side) { sides[--starts[Low(side)]] = side; });
  for (std::size_t low = 0; low + 1 < starts.size(); ++low) {
    const auto end = sides.begin() + starts[low + 1];
    auto first = sides.begin() + starts[low];
    std::ranges::sort(first, end, {}, High);
    while (first != end) {
      const auto last =
          std::find_if(first, end, [&](const Side& side) { return High(side) != High(*first); });
      visit(Edge(first, last));
      first = last;
    }
  }
}

int CountEdges(const Mesh& mesh, const std::function<bool(Edge)>& counts) {
  int count = 0;
  ForEachEdge(mesh, [&](Edge edge) { count += counts(edge); });
  return count;
}

int Imbalance(Edge edge) {
  int sum = 0;
  for (const Side& side : edge) sum += side.from == edge[0].from ? 1 : -1;
  return sum;
}

bool IsClosed(const Mesh& mesh) {
  return CountEdges(mesh, [](Edge edge) { return Imbalance(edge) != 0; }) == 0;
}

bool IsClosedManifold(const Mesh& mesh) {
  if (CountEdges(mesh, [](Edge edge) { return edge.size() != 2 || Imbalance(edge) != 0; }) > 0) {
    return false;
  }
  std::vector<bool> has_fan(mesh.vertices.size());
  const std::vector<int> fans = FindFans(mesh);
  for (int corner = 0; corner < std::ssize(fans); ++corner) {
    if (fans[corner] != corner) continue;
    const int vertex = mesh.triangles[corner / 3][corner % 3];
    if (has_fan[vertex]) return false;
    has_fan[vertex] = true;
  }
  return true;
}

Patches FindPatches(const Mesh& mesh) {
  // Members 2t and 2t + 1 are the front and back of triangle t, and a set is one face of a patch.
  const int count = mesh.triangles.size();
  DisjointSets faces(2 * count);
  ForEachEdge(mesh, [&](Edge edge) {
    if (edge.size() != 2) return;
    const int a = 2 * edge[0].triangle;
    const int b = 2 * edge[1].triangle + (Imbalance(edge) != 0);
    if (faces.Find(a) == faces.Find(b ^ 1)) return;  // A twist, as in a Moebius strip: cut it here.
    faces.Join(a, b);
    faces.Join(a ^ 1, b ^ 1);
  });
  Patches patches{.reversed = std::vector<bool>(count)};
  std::vector<std::size_t> patch_of_first(count);
  for (int triangle = 0; triangle < count; ++triangle) {
    const int face = faces.Find(2 * triangle);
    if (face == 2 * triangle) {
      patch_of_first[triangle] = patches.triangles.size();
      patches.triangles.emplace_back();
    }
    patches.triangles[patch_of_first[face / 2]].push_back(triangle);
    patches.reversed[triangle] = face % 2 == 1;
  }
  return patches;
}

std::vector<int> FindFans(const Mesh& mesh) {
  const auto corner_at = [&](const Side& side, int vertex) {
    const auto& triangle = mesh.triangles[side.triangle];
    return 3 * side.triangle + (std::ranges::find(triangle, vertex) - triangle.begin());
  };
  std::vector<int> fans(3 * mesh.triangles.size());
  DisjointSets corners(fans.size());
  ForEachEdge(mesh, [&](Edge edge) {
    if (edge.size() != 2) return;
    for (const int vertex : {edge[0].from, edge[0].to}) {
      corners.Join(corner_at(edge[0], vertex), corner_at(edge[1], vertex));
    }
  });
  for (int corner = 0; corner < std::ssize(fans); ++corner) fans[corner] = corners.Find(corner);
  return fans;
}

}  // namespace foodtrack
