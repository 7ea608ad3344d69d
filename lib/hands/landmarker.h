#pragma once

#include <filesystem>

#include "foodtrack/frame.h"
#include "hands/network.h"
#include "hands/region.h"

namespace foodtrack::hands {

/// MediaPipe's network for the joints of one hand.
class Landmarker {
 public:
  explicit Landmarker(const std::filesystem::path& weights);

  /// Always gives joints; the confidence says whether the region holds a hand at all.
  Hand Locate(const RgbImage& image, const Region& region) const;

 private:
  Network network_;
};

}  // namespace foodtrack::hands
