#pragma once

#include <opencv2/core.hpp>

#include "segment/region.h"

namespace foodtrack::segment {

/// How often each colour occurs in something. Fine in hue and coarse in brightness, so that
/// shading matters little.
class Palette {
 public:
  Palette();  ///< Of nothing.
  Palette(const cv::Mat3b& rgb, const cv::Mat& region);

  /// Moves toward `other` by the share `rate`, or all the way if this one is of nothing.
  void Blend(const Palette& other, float rate);
  /// From 0, with no colour in common, to 1 (the Bhattacharyya coefficient).
  float Similarity(const Palette& other) const;
  /// The pixels whose colour is more than `odds` times as common here as in `other`.
  Region Claims(const cv::Mat3b& rgb, const Palette& other, float odds) const;

 private:
  cv::Mat1f shares_;  ///< A row for each hue, a column for each brightness.
};

/// The pixels whose hue human skin of any shade can have. Wood and bread pass too.
Region CouldBeSkin(const cv::Mat3b& rgb);

}  // namespace foodtrack::segment
