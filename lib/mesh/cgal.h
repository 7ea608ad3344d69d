#pragma once

#include <Eigen/Core>
#include <array>
#include <memory>
#include <vector>

#include "foodtrack/mesh.h"

// All that the library asks of CGAL. cgal.cpp takes minutes to compile, so it holds no policy and
// includes nothing that changes often. Colours are ignored.
namespace foodtrack::cgal {

/// Exactly: whether two triangles meet other than in shared vertices, or one has no area.
bool SelfIntersects(const Mesh& mesh);

/// Cuts the triangles along each other and drops those without area. Where several coincide, all
/// are kept. New vertices are rounded to doubles, which can make small new intersections.
Mesh CutAtIntersections(const Mesh& mesh);

/// Spans a closed polyline, winding as it does, with indices into it. Empty if no way was found.
std::vector<std::array<int, 3>> SpanLoop(const std::vector<Eigen::Vector3d>& loop);

/// A solid around the triangles at `offset`, which enters no gap that a ball of radius `alpha`
/// cannot (Portaneri et al., "Alpha Wrapping with an Offset", 2022).
Mesh Wrap(const Mesh& mesh, double alpha, double offset);

/// Ray and distance queries on a copy of a mesh that has some area.
class Search {
 public:
  struct Nearest {
    int triangle = 0;
    double distance = 0;
  };

  explicit Search(const Mesh& mesh);
  ~Search();
  bool RayHits(const Eigen::Vector3d& origin, const Eigen::Vector3d& direction) const;
  Nearest FindNearest(const Eigen::Vector3d& point) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace foodtrack::cgal
