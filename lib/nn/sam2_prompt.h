#pragma once

#include <vector>

namespace foodtrack::nn {

/// A click, or a corner of a box, in pixels of the network's input. The centre of the first pixel
/// is (0, 0).
struct Sam2Point {
  enum Kind { kOutside, kInside, kBoxTopLeft, kBoxBottomRight };
  float x = 0;
  float y = 0;
  Kind kind = kInside;
};

using Sam2Prompt = std::vector<Sam2Point>;

}  // namespace foodtrack::nn
