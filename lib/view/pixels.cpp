#include "view/pixels.h"

#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/mat.h"

namespace foodtrack {

cv::Mat Pixels(const Frame& frame, Label label) {
  return AsMat(frame.mask->labels) == static_cast<int>(label);
}

Label LabelAt(const Frame& frame, const Eigen::Vector2d& pixel) {
  const LabelImage& labels = frame.mask->labels;
  const bool inside = pixel.x() > -0.5 && pixel.y() > -0.5 && pixel.x() < labels.width() - 0.5 &&
                      pixel.y() < labels.height() - 0.5;
  return inside ? static_cast<Label>(labels.at(cvRound(pixel.x()), cvRound(pixel.y()))) : kHand;
}

cv::Mat Eroded(const cv::Mat& region, int margin) {
  cv::Mat eroded;
  cv::erode(region, eroded,
            cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * margin + 1, 2 * margin + 1}),
            {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  return eroded;
}

cv::Mat ClearOfHands(const Frame& frame) { return Eroded(~Pixels(frame, kHand), 3); }

cv::Mat DistanceInside(const cv::Mat& region) {
  cv::Mat distance;
  cv::distanceTransform(region, distance, cv::DIST_L2, cv::DIST_MASK_5);
  return distance;
}

cv::Mat SignedDistance(const cv::Mat& region) {
  const cv::Mat outside = ~region;
  // The edge lies half a pixel from the centres on either side of it.
  cv::Mat distance = DistanceInside(outside) - DistanceInside(region) + 0.5;
  cv::subtract(distance, 1, distance, outside);
  distance = cv::max(cv::min(distance, distance.cols), -distance.cols);
  cv::GaussianBlur(distance, distance, {5, 5}, 1);
  return distance;
}

cv::Mat WeightedBlur(const cv::Mat& values, const cv::Mat& weights, double sigma_px) {
  const int side = 2 * static_cast<int>(std::ceil(2.5 * sigma_px)) + 1;
  cv::Mat sum;
  cv::Mat total;
  cv::GaussianBlur(values.mul(weights), sum, {side, side}, sigma_px);
  cv::GaussianBlur(weights, total, {side, side}, sigma_px);
  return sum / (total + 1e-12);
}

std::optional<double> DepthAlong(const DepthMap& map, const Eigen::Vector3d& ray) {
  const cv::Mat depth = AsMat(map.depth);
  const Eigen::Vector2d pixel = map.camera.Project(ray);
  if (depth.rows < 2 || depth.cols < 2 || !Contains(depth, pixel)) return std::nullopt;
  const float value = Bilinear(depth, pixel.x(), pixel.y());
  return value > 0 && std::isfinite(value) ? std::optional<double>(value) : std::nullopt;
}

cv::Mat Texture(const Frame& frame, const cv::Mat& region) {
  constexpr double kNoiseSigmaPx = 0.8;
  constexpr double kShadingSigmaPx = 3.5;
  constexpr double kNoiseLevel = 0.6;  // Grey levels. Fainter markings are not raised further.
  cv::Mat texture(region.size(), CV_8U, cv::Scalar(128));
  const cv::Rect box = cv::boundingRect(region);
  if (box.empty()) return texture;

  // The outermost pixels mix with what lies behind.
  cv::Mat weights;
  Eroded(region(box).clone(), 2).convertTo(weights, CV_32F, 1.0 / 255);
  cv::Mat grey;
  AsMat(frame.image)(box).convertTo(grey, CV_32F);
  cv::cvtColor(grey, grey, cv::COLOR_RGB2GRAY);

  cv::Mat detail =
      WeightedBlur(grey, weights, kNoiseSigmaPx) - WeightedBlur(grey, weights, kShadingSigmaPx);
  // A one-sided blur leaves a ridge along the outline wherever the shading slopes.
  detail -= WeightedBlur(detail, weights, kShadingSigmaPx);
  cv::Mat contrast;
  cv::sqrt(WeightedBlur(detail.mul(detail), weights, kShadingSigmaPx) + kNoiseLevel * kNoiseLevel,
           contrast);
  cv::Mat(detail.mul(weights) / contrast).convertTo(texture(box), CV_8U, 40, 128);
  return texture;
}

Disc FoodDisc(const Frame& frame) {
  const cv::Moments moments = cv::moments(Pixels(frame, kFood), true);
  if (moments.m00 == 0) return {};
  return {Eigen::Vector2d(moments.m10, moments.m01) / moments.m00,
          std::sqrt(moments.m00 / std::numbers::pi)};
}

}  // namespace foodtrack
