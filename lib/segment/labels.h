#pragma once

#include <opencv2/core.hpp>

#include "segment/hand_mask.h"
#include "segment/window.h"

namespace foodtrack::segment {

/// A `Label` for each pixel of `image`, from the logits of the food and the hands in one window.
cv::Mat1b DrawLabels(const cv::Mat3b& image, const Window& window, const cv::Mat1f& food_logits,
                     const HandMask& hands);

}  // namespace foodtrack::segment
