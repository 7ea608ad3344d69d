#pragma once

#include <opencv2/core.hpp>

#include "foodtrack/frame.h"

namespace foodtrack::segment {

/// Seeded blotches about one colour.
cv::Mat3b Texture(cv::Size size, const cv::Vec3b& colour, int seed);

/// The share of each pixel that a disc covers.
cv::Mat1f Disc(cv::Size size, cv::Point2f centre, float radius);

/// `over` where `cover` is 1, `under` where it is 0.
cv::Mat3b Blend(const cv::Mat3b& under, const cv::Mat3b& over, const cv::Mat1f& cover);

cv::Mat3b Shifted(const cv::Mat3b& image, cv::Point2f step);

/// A textured orange ball on a textured blue table, with no hand.
struct BallScene {
  static inline const cv::Size kSize{320, 240};
  static constexpr float kRadius = 40;

  static cv::Mat3b Draw(cv::Point2f centre);
  static cv::Mat1b Truth(cv::Point2f centre) { return Disc(kSize, centre, kRadius) > 0.5; }
  static Frame At(cv::Point2f centre, double time_s);
};

}  // namespace foodtrack::segment
