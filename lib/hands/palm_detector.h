#pragma once

#include <filesystem>
#include <vector>

#include "hands/network.h"
#include "hands/region.h"

namespace foodtrack::hands {

struct Palm {
  Eigen::Vector2f centre_px;
  float size_px = 0;
  Region hand;  ///< Where to look for its joints.
};

/// MediaPipe's single-shot detector of palms.
class PalmDetector {
 public:
  explicit PalmDetector(const std::filesystem::path& weights);

  /// The palms in a window of the picture, the most certain first.
  std::vector<Palm> Detect(const RgbImage& image, const Region& window) const;

 private:
  Network network_;
};

}  // namespace foodtrack::hands
