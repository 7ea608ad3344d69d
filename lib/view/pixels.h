#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <opencv2/core.hpp>
#include <optional>

#include "foodtrack/frame.h"

// What the geometric stages read from a masked frame's pixels.
namespace foodtrack {

inline Eigen::Vector2d ToEigen(const cv::Point2f& point) { return {point.x, point.y}; }
inline cv::Point2f ToCv(const Eigen::Vector2d& point) {
  return {static_cast<float>(point.x()), static_cast<float>(point.y())};
}

/// 255 where the frame's mask has this label.
cv::Mat Pixels(const Frame& frame, Label label);

/// The label nearest to a position. Beyond the picture nothing is known, which is `kHand`.
Label LabelAt(const Frame& frame, const Eigen::Vector2d& pixel);

/// 255 where no hand, and no edge of the picture, is within a few pixels.
cv::Mat ClearOfHands(const Frame& frame);

/// The set pixels that lie at least `margin` pixels inside their region.
cv::Mat Eroded(const cv::Mat& region, int margin);

/// Pixels from each set pixel to the nearest unset one, as floats.
cv::Mat DistanceInside(const cv::Mat& region);

/// Pixels to the region's smoothed edge, as floats: negative inside it.
cv::Mat SignedDistance(const cv::Mat& region);

/// A Gaussian blur in which each pixel counts by its weight. 0 far from any weight.
cv::Mat WeightedBlur(const cv::Mat& values, const cv::Mat& weights, double sigma_px);

/// Interpolates a float image. The position must lie between the outermost pixel centres.
inline float Bilinear(const cv::Mat& image, float x, float y) {
  const int left = std::min(static_cast<int>(x), image.cols - 2);
  const int top = std::min(static_cast<int>(y), image.rows - 2);
  const float* upper = image.ptr<float>(top) + left;
  const float* lower = image.ptr<float>(top + 1) + left;
  x -= left;
  y -= top;
  return (1 - y) * (upper[0] + x * (upper[1] - upper[0])) +
         y * (lower[0] + x * (lower[1] - lower[0]));
}

inline bool Contains(const cv::Mat& image, const Eigen::Vector2d& pixel) {
  return pixel.x() >= 0 && pixel.y() >= 0 && pixel.x() <= image.cols - 1 &&
         pixel.y() <= image.rows - 1;
}

/// How many pixels a position lies within a frame's background: negative on food and hands. It is
/// kept at half size, and holds to half a pixel near the edge.
class BackgroundDistance {
 public:
  BackgroundDistance() = default;
  explicit BackgroundDistance(const Frame& frame);

  /// Beyond the picture, the value at its edge. The position must be finite.
  float At(float x, float y) const {
    return Bilinear(half_, std::clamp<float>(x / 2 - 0.25F, 0, half_.cols - 1),
                    std::clamp<float>(y / 2 - 0.25F, 0, half_.rows - 1));
  }

 private:
  cv::Mat half_;
};

/// The depth along a ray, interpolated, where the map has one.
std::optional<double> DepthAlong(const DepthMap& map, const Eigen::Vector3d& ray);

/// The fine markings of a region, without its shading, its exposure or its outline: 8 bits about a
/// mean of 128, at an even contrast, and flat outside the region.
cv::Mat Texture(const Frame& frame, const cv::Mat& region);

/// The food's visible part as a disc of the same centre and area.
struct Disc {
  Eigen::Vector2d centre_px = Eigen::Vector2d::Zero();
  double radius_px = 0;
};
Disc FoodDisc(const Frame& frame);

}  // namespace foodtrack
