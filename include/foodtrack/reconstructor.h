#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "foodtrack/export.h"
#include "foodtrack/frame.h"
#include "foodtrack/mesh.h"
#include "foodtrack/pose_tracker.h"

namespace foodtrack {

/// A surface in the object's frame and the tracker's units.
struct Surface {
  Mesh mesh;                 ///< Empty if the views enclose nothing.
  double seen_fraction = 0;  ///< The share of its area that some keyframe shows.
  /// The standard deviation of the logarithm of its volume, from the shape alone.
  double volume_sigma = 0;
  /// How far the masks' outlines lie from the surface's, as a share of the food's radius. Large
  /// where poses or masks are wrong.
  double outline_error = 0;
};

/// Builds a surface from posed views. Immutable and thread-safe.
class FOODTRACK_EXPORT Reconstructor {
 public:
  virtual ~Reconstructor() = default;
  /// `depths` has an entry for each keyframe, or is empty. Keyframes may carry a sensor's depth
  /// too.
  virtual Surface Reconstruct(const Trajectory& trajectory,
                              std::span<const std::optional<DepthMap>> depths) const = 0;
};

/// One signed distance field, fitted to outlines, points and depth.
FOODTRACK_EXPORT std::shared_ptr<Reconstructor> CreateReconstructor();

}  // namespace foodtrack
