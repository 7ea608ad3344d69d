#pragma once

#include <Eigen/Core>
#include <vector>

#include "foodtrack/frame.h"

namespace foodtrack {

struct OutlineCorner {
  Eigen::Vector2d pixel;
  bool hidden = false;  ///< The food may go on here, behind a hand or beyond the picture.
};

/// The convex hull of the food's pixels.
using Outline = std::vector<OutlineCorner>;

Outline FindOutline(const Frame& frame);

}  // namespace foodtrack
