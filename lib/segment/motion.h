#pragma once

#include <opencv2/core.hpp>

#include "segment/region.h"
#include "segment/window.h"

namespace foodtrack::segment {

cv::Mat1b Grey(const cv::Mat3b& image);

/// For each pixel of `from`, the step to the same point in `to`.
cv::Mat2f DenseFlow(const cv::Mat1b& from, const cv::Mat1b& to);

/// The length of each step.
cv::Mat1f Speed(const cv::Mat2f& flow);

/// `image` sampled at each pixel plus its step.
cv::Mat PullBack(const cv::Mat& image, const cv::Mat2f& flow);

/// A frame, small and grey, to measure motion on.
struct MotionPicture {
  explicit MotionPicture(const cv::Mat3b& image);
  cv::Mat1b grey;
  cv::Size frame_size;
};

/// What has moved against the scene. A blank surface shows nothing, and is in neither region.
struct Motion {
  Region moving;
  Region still;

  /// From the whole frame onto the grid of a window.
  Motion Within(const Window& window) const;
  /// How much of the evidence within `region` says that it moves, from 0 to 1.
  float Of(const Region& region) const;
};

/// The motion of each pixel of a frame, against another that is close in time. The scene is
/// whatever most of the picture does, so the camera may move.
Motion FindMotion(const MotionPicture& picture, const MotionPicture& other);

}  // namespace foodtrack::segment
