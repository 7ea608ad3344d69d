#pragma once

#include <opencv2/core.hpp>

namespace foodtrack::segment {

/// A picture and a `Label` for each of its pixels.
struct LabelledImage {
  cv::Mat3b image;
  cv::Mat1b labels;
  cv::Rect food_box;  ///< Not empty.
};

struct Carried {
  cv::Mat1b labels;
  cv::Rect food_box;  ///< Empty if the food has gone.
  float travel = 0;   ///< How far the food's surface moved, as a share of the food's size.
  float turn = 0;     ///< The part of `travel` that is not a shift of the whole.
};

/// Moves labels onto a neighbouring frame by optical flow: coarse, but far cheaper than the
/// network.
Carried Carry(const LabelledImage& from, const cv::Mat3b& image);

}  // namespace foodtrack::segment
