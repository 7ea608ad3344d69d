#pragma once

#include <opencv2/core.hpp>

#include "segment/food_mask.h"
#include "segment/hand_mask.h"
#include "segment/window.h"

namespace foodtrack::segment {

/// A `Label` for each pixel of `image`, from the masks of the food and the hands in one window.
cv::Mat1b DrawLabels(const cv::Mat3b& image, const Window& window, const FoodMask& food,
                     const HandMask& hands);

}  // namespace foodtrack::segment
