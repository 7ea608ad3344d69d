#pragma once

#include <vector>

#include "mesh/winding.h"

namespace foodtrack {

/// What a surface surrounds, found at points spread through its bounds. It depends on no choice of
/// caps, so it can judge them.
class Survey {
 public:
  explicit Survey(const Mesh& surface);

  /// From within `capped`, the mean share of directions in which the surface itself is seen: 1 for
  /// a closed one, 0.7 for a dome, about 0.5 for a sheet; 0 if there is no inside.
  double Enclosure(const Mesh& capped) const;

  /// The volume that `solid` lacks though clearly inside the surface, or has though clearly
  /// outside, as a share of its own.
  double Disagreement(const Mesh& solid) const;

 private:
  struct Sample {
    Eigen::Vector3d point;
    double winding = 0;
  };
  std::vector<Sample> samples_;
};

}  // namespace foodtrack
