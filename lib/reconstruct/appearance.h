#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "foodtrack/frame.h"
#include "foodtrack/mesh.h"
#include "view/hull.h"

namespace foodtrack {

using Color = std::array<std::uint8_t, 3>;

/// The keyframes with exact masks, which must outlive it.
class Witnesses {
 public:
  explicit Witnesses(std::span<const Keyframe> keyframes);

  /// The colour of a point on the surface of `field`, in the most frontal keyframes in which
  /// nothing hides it. `min_facing` is the least cosine between its normal and a line of sight.
  std::optional<Color> ColorAt(const Eigen::Vector3d& point, const Grid& field,
                               double min_facing) const;

 private:
  struct Witness {
    const Keyframe* keyframe;
    Eigen::Vector3d position;
  };
  std::vector<Witness> witnesses_;
};

/// Colours each vertex from the keyframes that show it, and grey if none does. Returns which were
/// seen. `field` is the distance field that the mesh came from.
std::vector<bool> Paint(std::span<const Keyframe> keyframes, const Grid& field, Mesh& mesh);

}  // namespace foodtrack
