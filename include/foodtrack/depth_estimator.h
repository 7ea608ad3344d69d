#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "foodtrack/export.h"
#include "foodtrack/frame.h"

namespace foodtrack {

/// Gives depth for a window of keyframes. Immutable and thread-safe.
class FOODTRACK_EXPORT DepthEstimator {
 public:
  virtual ~DepthEstimator() = default;
  /// An entry for each keyframe, absent where it has no depth to offer. Uses their poses where they
  /// have them.
  virtual std::vector<std::optional<DepthMap>> Estimate(std::span<const Keyframe> window) const = 0;
};

/// The depth that came with each frame, kept only where it can be trusted to lie on the food.
FOODTRACK_EXPORT std::shared_ptr<DepthEstimator> CreateSensorDepth();

/// Multi-view stereo between posed keyframes, in the tracker's units.
FOODTRACK_EXPORT std::shared_ptr<DepthEstimator> CreateStereoDepth();

}  // namespace foodtrack
