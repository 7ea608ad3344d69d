#pragma once

#include <optional>

#include "foodtrack/frame.h"

namespace foodtrack {

/// Cuts the food and the fingers around it out of each frame, at a bounded size, so that neither
/// the cost of later stages nor their memory depends on the video's resolution.
class Cropper {
 public:
  /// The result owns its pixels. Where no food shows, it has no mask, depth or image.
  Frame Crop(const Frame& frame);

 private:
  std::optional<double> zoom_;  // Changes slowly, since features are tracked from crop to crop.
};

}  // namespace foodtrack
