#pragma once

#include <opencv2/core.hpp>

#include "segment/region.h"

namespace foodtrack::segment {

/// The pixels of `image` inside the mask whose `logits` cover it on a coarser grid. The network
/// draws outlines slightly too far in; where the two sides differ in colour, the outline is moved
/// by up to half a cell, to where a pixel is half of each.
Region TraceOutline(const cv::Mat3b& image, const cv::Mat1f& logits);

}  // namespace foodtrack::segment
