#include "mesh/separate.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "mesh/geometry.h"
#include "mesh/topology.h"

namespace foodtrack {
namespace {

// Sorted round the edge so that sides 2i and 2i + 1 have a wedge of the solid between them.
std::vector<Side> SortIntoWedges(const Mesh& mesh, Edge edge) {
  const Side& first = edge[0];
  const Eigen::Vector3d axis = (mesh.vertices[first.to] - mesh.vertices[first.from]).normalized();
  const Eigen::Vector3d start = AreaVector(mesh, mesh.triangles[first.triangle]).normalized();
  std::vector<Side> sides(edge.begin(), edge.end());
  std::ranges::sort(sides.begin() + 1, sides.end(), {}, [&](const Side& side) {
    Eigen::Vector3d normal = AreaVector(mesh, mesh.triangles[side.triangle]);
    if (side.from != first.from) normal = -normal;
    // From -pi to pi, turning from the first triangle into the solid behind it.
    return std::atan2(axis.dot(start.cross(normal)), -start.dot(normal));
  });
  return sides;
}

void SplitAt(Mesh& mesh, const Side& side, int middle) {
  Triangle second = mesh.triangles[side.triangle];
  std::ranges::replace(second, side.from, middle);
  std::ranges::replace(mesh.triangles[side.triangle], side.to, middle);
  mesh.triangles.push_back(second);
}

// Gives each wedge its own midpoint. Returns false once no edge needed that.
bool SplitSharedEdges(Mesh& mesh, double gap) {
  std::vector<bool> changed(mesh.triangles.size());  // Their other edges wait for the next call.
  const auto is_changed = [&](const Side& side) -> bool { return changed[side.triangle]; };
  ForEachEdge(mesh, [&](Edge edge) {
    if (edge.size() <= 2 || std::ranges::any_of(edge, is_changed)) return;
    const Eigen::Vector3d middle = (mesh.vertices[edge[0].from] + mesh.vertices[edge[0].to]) / 2;
    const std::vector<Side> sides = SortIntoWedges(mesh, edge);
    for (std::size_t i = 0; i + 1 < sides.size(); i += 2) {
      Eigen::Vector3d outward = Eigen::Vector3d::Zero();
      for (const Side& side : {sides[i], sides[i + 1]}) {
        outward += AreaVector(mesh, mesh.triangles[side.triangle]).normalized();
        SplitAt(mesh, side, mesh.vertices.size());
        changed[side.triangle] = true;
      }
      mesh.vertices.emplace_back(middle - gap * outward.normalized());
    }
  });
  return mesh.triangles.size() > changed.size();
}

void SplitSharedVertices(Mesh& mesh, double gap) {
  const std::vector<int> fans = FindFans(mesh);
  std::vector<int> fan_count(mesh.vertices.size());
  for (int corner = 0; corner < std::ssize(fans); ++corner) {
    fan_count[mesh.triangles[corner / 3][corner % 3]] += fans[corner] == corner;
  }
  std::map<int, std::vector<int>> corners_of_fan;
  for (int corner = 0; corner < std::ssize(fans); ++corner) {
    if (fan_count[mesh.triangles[corner / 3][corner % 3]] > 1) {
      corners_of_fan[fans[corner]].push_back(corner);
    }
  }
  for (const auto& [fan, corners] : corners_of_fan) {
    // A fan is a cone, and its tip retreats towards its neighbours.
    const Eigen::Vector3d tip = mesh.vertices[mesh.triangles[fan / 3][fan % 3]];
    Eigen::Vector3d retreat = Eigen::Vector3d::Zero();
    for (const int corner : corners) {
      Triangle& triangle = mesh.triangles[corner / 3];
      retreat += (mesh.vertices[triangle[(corner + 1) % 3]] - tip).normalized();
      triangle[corner % 3] = mesh.vertices.size();
    }
    mesh.vertices.emplace_back(tip + gap * retreat.normalized());
  }
}

}  // namespace

void SeparateContacts(Mesh& solid, double gap) {
  while (SplitSharedEdges(solid, gap)) continue;
  SplitSharedVertices(solid, gap);
  RemoveUnusedVertices(solid);
}

}  // namespace foodtrack
