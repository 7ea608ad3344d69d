#pragma once

#include <optional>
#include <vector>

#include "mesh/geometry.h"

namespace foodtrack {

/// How many times a surface wraps round a point: 1 inside a solid, 0 outside, 2 where two overlap,
/// and a fraction near an opening. Good to a few hundredths (Barill et al., "Fast Winding Numbers
/// for Soups and Clouds", 2018).
class WindingNumber {
 public:
  /// The mesh must outlive this.
  explicit WindingNumber(const Mesh& mesh);

  /// For a point on a triangle, name that one: the answer is then midway between its two sides.
  double At(const Eigen::Vector3d& point, const std::optional<Triangle>& on = {}) const;

 private:
  struct Node {
    Eigen::Vector3d centre = Eigen::Vector3d::Zero();
    Eigen::Vector3d area_vector = Eigen::Vector3d::Zero();
    double radius = 0;
    int begin = 0;  // In facets_.
    int end = 0;
    int next = 0;  // The node after its descendants, which follow it directly.
  };
  struct Facet {
    Triangle triangle;
    Eigen::Vector3d centroid;
    Eigen::Vector3d area_vector;
  };

  Node Summarize(int begin, int end) const;
  void Build(int begin, int end);

  const Mesh& mesh_;
  std::vector<Facet> facets_;
  std::vector<Node> nodes_;
};

}  // namespace foodtrack
