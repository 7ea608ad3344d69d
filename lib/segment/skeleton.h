#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "foodtrack/frame.h"
#include "segment/region.h"
#include "segment/window.h"

namespace foodtrack::segment {

/// Where a hand's joints say that its parts lie, on the grid of a window, hidden or not.
struct Skeleton {
  Skeleton(const Hand& hand, const Window& window);

  Region bones;    ///< Thin lines from joint to joint.
  Region flesh;    ///< The palm and the fingers.
  Region reach;    ///< What the fingers can touch or enclose.
  Region forearm;  ///< Where the arm may be.
};

/// The skeletons of the frame's hands, if it has any.
std::vector<Skeleton> Skeletons(const Frame& frame, const Window& window);

/// A box about the fingertips that takes in the hand and most of what it may hold.
cv::Rect2f GripBox(const Hand& hand);

}  // namespace foodtrack::segment
