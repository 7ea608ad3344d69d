#include "view/pixels.h"

#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/mat.h"

namespace foodtrack {
namespace {

using FloatArray = Eigen::Map<Eigen::ArrayXf>;

// Of a continuous matrix.
FloatArray Values(cv::Mat& image) { return {image.ptr<float>(), static_cast<int>(image.total())}; }

cv::Mat Blurred(const cv::Mat& image, double sigma_px) {
  const int side = 2 * static_cast<int>(std::ceil(2.5 * sigma_px)) + 1;
  cv::Mat blurred;
  cv::GaussianBlur(image, blurred, {side, side}, sigma_px);
  return blurred;
}

// A `WeightedBlur` of 3.5 pixels, done at half size. The picture's sides must be even.
class WideBlur {
 public:
  explicit WideBlur(const cv::Mat& weights) : total_(Halved(weights) + 1e-12) {}

  // Takes values that are multiplied by their weights already.
  cv::Mat operator()(const cv::Mat& weighted) const {
    cv::Mat blurred;
    cv::resize(Halved(weighted) / total_, blurred, weighted.size(), 0, 0, cv::INTER_LINEAR);
    return blurred;
  }

 private:
  static cv::Mat Halved(const cv::Mat& image) {
    constexpr double kSigmaPx = 1.6;  // Halving and doubling add the rest.
    cv::Mat half;
    cv::resize(image, half, image.size() / 2, 0, 0, cv::INTER_AREA);
    return Blurred(half, kSigmaPx);
  }

  cv::Mat total_;
};

}  // namespace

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
  cv::Mat core;
  cv::erode(region, core, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  // From the region's outermost pixels, whose centres lie half a pixel inside its edge.
  cv::Mat distance = cv::min(DistanceInside(core | ~region), region.cols);
  cv::subtract(0, distance, distance, region);
  Values(distance) -= 0.5F;
  cv::GaussianBlur(distance, distance, {5, 5}, 1);
  return distance;
}

BackgroundDistance::BackgroundDistance(const Frame& frame) {
  cv::Mat share = ~Pixels(frame, kBackground);
  cv::copyMakeBorder(share, share, 0, 2 + share.rows % 2, 0, 2 + share.cols % 2,
                     cv::BORDER_REPLICATE);
  cv::resize(share, share, share.size() / 2, 0, 0, cv::INTER_AREA);
  const cv::Mat inside = share > 127;
  cv::Mat core;
  cv::erode(inside, core, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  half_ = DistanceInside(core | ~inside);
  // Near the edge the blurred share says where it lies, by the inverse of the normal distribution.
  constexpr float kSigmaPx = 1.5F;
  constexpr float kMaxExcess = 0.42F;
  cv::Mat excess;
  share.convertTo(excess, CV_32F, -1.0 / 255, 0.5);
  excess = Blurred(excess, 0.7);
  for (int y = 0; y < half_.rows; ++y) {
    auto* distance = half_.ptr<float>(y);
    const float* background = excess.ptr<float>(y);
    for (int x = 0; x < half_.cols; ++x) {
      const float e = background[x];
      const float near = kSigmaPx * e * (2.5F + 4.5F * e * e);
      const float far = 2 * std::min<float>(distance[x], half_.cols) + (e > 0 ? -0.4F : 1.2F);
      distance[x] =
          std::abs(e) < kMaxExcess ? near : std::copysign(std::max(far, std::abs(near)), e);
    }
  }
}

cv::Mat WeightedBlur(const cv::Mat& values, const cv::Mat& weights, double sigma_px) {
  return Blurred(values.mul(weights), sigma_px) / (Blurred(weights, sigma_px) + 1e-12);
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
  constexpr float kNoiseLevel = 0.6F;  // Grey levels. Fainter markings are not raised further.
  cv::Mat texture(region.size(), CV_8U, cv::Scalar(128));
  cv::Rect box = cv::boundingRect(region);
  box -= cv::Size(box.width % 2, box.height % 2);
  if (box.empty()) return texture;

  // The outermost pixels mix with what lies behind.
  cv::Mat weights;
  Eroded(region(box).clone(), 2).convertTo(weights, CV_32F, 1.0 / 255);
  const FloatArray weight = Values(weights);
  cv::Mat grey;
  AsMat(frame.image)(box).convertTo(grey, CV_32F);
  cv::cvtColor(grey, grey, cv::COLOR_RGB2GRAY);
  Values(grey) *= weight;

  const WideBlur wide(weights);
  cv::Mat detail = Blurred(grey, kNoiseSigmaPx);
  cv::Mat work = Blurred(weights, kNoiseSigmaPx);
  cv::Mat smooth = wide(grey);
  Values(detail) = weight * (Values(detail) / (Values(work) + 1e-12F) - Values(smooth));
  // A one-sided blur leaves a ridge along the outline wherever the shading slopes.
  smooth = wide(detail);
  Values(detail) -= weight * Values(smooth);
  Values(work) = Values(detail).square();
  smooth = wide(work);
  Values(detail) /= (Values(smooth) + kNoiseLevel * kNoiseLevel).sqrt();
  detail.convertTo(texture(box), CV_8U, 40, 128);
  return texture;
}

Disc FoodDisc(const Frame& frame) {
  const cv::Moments moments = cv::moments(Pixels(frame, kFood), true);
  if (moments.m00 == 0) return {};
  return {Eigen::Vector2d(moments.m10, moments.m01) / moments.m00,
          std::sqrt(moments.m00 / std::numbers::pi)};
}

}  // namespace foodtrack
