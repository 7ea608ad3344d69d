#include "reconstruct/extract.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

namespace foodtrack {
namespace {

// A cube's corners, with x, y and z as bits 0, 1 and 2.
Eigen::Array3i Corner(int bits) { return {bits & 1, bits >> 1 & 1, bits >> 2}; }

// Six positively oriented tetrahedra around the diagonal. Neighbouring cubes agree on their faces.
constexpr std::array<std::array<int, 4>, 6> kTetrahedra{
    {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7}, {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}}};

class Marcher {
 public:
  explicit Marcher(const Grid& field) : field_(field) {}

  void AddTetrahedron(std::array<std::size_t, 4> nodes) {
    // Sort the inner nodes to the front, and keep count of the orientation.
    bool flipped = false;
    int inner = 0;
    for (int i = 0; i < 4; ++i) {
      if (field_.values[nodes[i]] >= 0) continue;
      flipped ^= i != inner;
      std::swap(nodes[i], nodes[inner++]);
    }
    const auto on = [&](int in, int out) { return Vertex(nodes[in], nodes[out]); };
    const auto add = [&](std::array<int, 3> triangle) {
      if (flipped) std::swap(triangle[1], triangle[2]);
      mesh.triangles.push_back(triangle);
    };
    if (inner == 1) add({on(0, 1), on(0, 2), on(0, 3)});
    if (inner == 3) add({on(0, 3), on(1, 3), on(2, 3)});
    if (inner == 2) {
      add({on(0, 2), on(0, 3), on(1, 3)});
      add({on(0, 2), on(1, 3), on(1, 2)});
    }
  }

  Mesh mesh;

 private:
  int Vertex(std::size_t in, std::size_t out) {
    const auto [entry, is_new] = vertices_.try_emplace(in * field_.values.size() + out,
                                                       static_cast<int>(mesh.vertices.size()));
    if (is_new) {
      // Off the nodes, so that no triangle collapses, even when it is stored in single precision.
      const double share =
          std::clamp(field_.values[in] / (field_.values[in] - field_.values[out]), 0.02F, 0.98F);
      mesh.vertices.push_back(field_.Position(field_.Cell(in).cast<double>() * (1 - share) +
                                              field_.Cell(out).cast<double>() * share));
    }
    return entry->second;
  }

  const Grid& field_;
  std::unordered_map<std::size_t, int> vertices_;
};

}  // namespace

Mesh ExtractSurface(const Grid& field) {
  Marcher marcher(field);
  for (std::size_t i = 0; i < field.values.size(); ++i) {
    if ((field.Cell(i) == field.size - 1).any()) continue;
    std::array<std::size_t, 8> nodes{};
    int inner = 0;
    for (int corner = 0; corner < 8; ++corner) {
      nodes[corner] = i + field.Index(Corner(corner));
      inner += field.values[nodes[corner]] < 0;
    }
    if (inner % 8 == 0) continue;
    for (const auto& [a, b, c, d] : kTetrahedra) {
      marcher.AddTetrahedron({nodes[a], nodes[b], nodes[c], nodes[d]});
    }
  }
  return std::move(marcher.mesh);
}

}  // namespace foodtrack
