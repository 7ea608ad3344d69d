#include "track/feature_tracker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "core/mat.h"
#include "view/pixels.h"

namespace foodtrack {
namespace {

constexpr int kFoodFeatures = 200;
constexpr int kHandFeatures = 60;
constexpr double kMinCorrelation = 0.7;
constexpr int kWindowPx = 15;
constexpr int kFlowStepPx = 4;
constexpr int kBorderPx = 4;
constexpr float kMaxRoundTripPx = 0.5F;

cv::Point2f Apply(const cv::Matx23d& affine, const cv::Point2f& point) {
  const cv::Vec2d moved = affine * cv::Vec3d(point.x, point.y, 1);
  return {static_cast<float>(moved[0]), static_cast<float>(moved[1])};
}

cv::Mat Warped(const cv::Mat& image, const cv::Matx23d& affine, const cv::Size& size) {
  cv::Mat warped;
  cv::warpAffine(image, warped, affine, size, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return warped;
}

double Correlation(const cv::Mat& a, const cv::Point2f& in_a, const cv::Mat& b,
                   const cv::Point2f& in_b) {
  const auto window = [](const cv::Mat& image, const cv::Point2f& centre) {
    Eigen::Matrix<float, kWindowPx * kWindowPx, 1> values;
    cv::getRectSubPix(image, {kWindowPx, kWindowPx}, centre,
                      cv::Mat(kWindowPx, kWindowPx, CV_32F, values.data()), CV_32F);
    values.array() -= 128;
    return values;
  };
  const auto first = window(a, in_a);
  const auto second = window(b, in_b);
  return first.dot(second) / std::sqrt(first.squaredNorm() * second.squaredNorm() + 1e-6);
}

bool IsSet(const cv::Mat& region, const cv::Point2f& pixel) {
  return Contains(region, ToEigen(pixel)) && region.at<std::uint8_t>(cv::Point(pixel)) != 0;
}

}  // namespace

int CountLasting(std::span<const Feature> features) {
  return static_cast<int>(std::ranges::count_if(features, [](const Feature& feature) {
    return !feature.on_hand && feature.age >= kLastingAge;
  }));
}

cv::Ptr<cv::DISOpticalFlow> FeatureTracker::CreateFlow() {
  const auto flow = cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_FAST);
  flow->setVariationalRefinementIterations(2);
  flow->setFinestScale(0);  // The pictures are shrunk already.
  return flow;
}

FeatureTracker::Picture FeatureTracker::Prepare(const Frame& frame) {
  Picture picture;
  const cv::Mat food = Pixels(frame, kFood);
  const cv::Mat hand = Pixels(frame, kHand);
  cv::cvtColor(AsMat(frame.image), picture.grey, cv::COLOR_RGB2GRAY);
  // The background stands still, and would hold the flow back.
  picture.grey.setTo(cv::mean(picture.grey, food)[0] > 100 ? 40 : 160, ~(food | hand));
  cv::resize(picture.grey, picture.grey, {}, 1.0 / kFlowStepPx, 1.0 / kFlowStepPx, cv::INTER_AREA);
  picture.texture = Texture(frame, food);
  Texture(frame, hand).copyTo(picture.texture, hand);
  picture.food = Eroded(food, kBorderPx);
  picture.hand = Eroded(hand, kBorderPx);
  return picture;
}

void FeatureTracker::Track(const Frame& frame, const Disc& disc) {
  Picture next = Prepare(frame);
  next.centre = ToCv(disc.centre_px);
  if (!features_.empty()) Follow(next);
  last_ = std::move(next);
}

void FeatureTracker::Follow(const Picture& next) {
  // Dense flow on the plain picture finds large motion, which the fine texture cannot.
  const cv::Point2f shift = next.centre - last_.centre;
  const cv::Size padded(std::max(next.grey.cols, 24), std::max(next.grey.rows, 24));
  cv::Mat flow;
  flow_->calc(
      Warped(last_.grey, {1, 0, shift.x / kFlowStepPx, 0, 1, shift.y / kFlowStepPx}, padded),
      Warped(next.grey, cv::Matx23d::eye(), padded), flow);
  std::array<cv::Mat, 2> moves;
  cv::split(flow, moves.data());
  std::vector<cv::Point2f> from;
  std::vector<cv::Point2f> to;
  for (const Feature& feature : features_) {
    from.push_back(feature.pixel);
    to.push_back(feature.pixel + shift);
    const cv::Point2f at =
        (to.back() + cv::Point2f(0.5, 0.5)) / kFlowStepPx - cv::Point2f(0.5, 0.5);
    if (!Contains(flow, ToEigen(at))) continue;
    to.back() +=
        kFlowStepPx * cv::Point2f(Bilinear(moves[0], at.x, at.y), Bilinear(moves[1], at.x, at.y));
  }

  // Taking out the common turn and foreshortening first keeps the windows from drifting.
  cv::Matx23d affine(1, 0, shift.x, 0, 1, shift.y);
  if (from.size() >= 12) {
    const cv::Mat fitted = cv::estimateAffine2D(from, to, cv::noArray(), cv::RANSAC, 4.0, 100);
    if (!fitted.empty() && cv::norm(fitted.colRange(0, 2), cv::Mat::eye(2, 2, CV_64F)) < 0.7) {
      affine = fitted;
    }
  }
  const cv::Mat previous = Warped(last_.texture, affine, next.texture.size());
  for (cv::Point2f& pixel : from) pixel = Apply(affine, pixel);

  const auto refine = [](const cv::Mat& a, const cv::Mat& b, const std::vector<cv::Point2f>& in_a,
                         std::vector<cv::Point2f>& in_b, int levels) {
    std::vector<std::uint8_t> found;
    cv::calcOpticalFlowPyrLK(a, b, in_a, in_b, found, cv::noArray(), {kWindowPx, kWindowPx}, levels,
                             {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 15, 0.02},
                             cv::OPTFLOW_USE_INITIAL_FLOW);
    return found;
  };
  const std::vector<std::uint8_t> found = refine(previous, next.texture, from, to, 1);
  std::vector<cv::Point2f> back = from;
  refine(next.texture, previous, to, back, 0);

  std::vector<Feature> kept;
  for (std::size_t i = 0; i < features_.size(); ++i) {
    const bool on_hand = features_[i].on_hand;
    if (found[i] && IsSet(on_hand ? next.hand : next.food, to[i]) &&
        cv::norm(back[i] - from[i]) < kMaxRoundTripPx &&
        Correlation(previous, from[i], next.texture, to[i]) > kMinCorrelation) {
      kept.push_back({features_[i].id, to[i], on_hand, features_[i].age + 1});
    }
  }
  features_ = std::move(kept);
}

void FeatureTracker::Replenish() {
  Detect(last_.food, false, kFoodFeatures);
  Detect(last_.hand, true, kHandFeatures);
}

void FeatureTracker::Detect(const cv::Mat& region, bool on_hand, int wanted) {
  const double spacing_px =
      std::max(5.0, 0.7 * std::sqrt(static_cast<double>(cv::countNonZero(region)) / wanted));
  cv::Mat free = region.clone();
  for (const Feature& feature : features_) {
    if (feature.on_hand != on_hand) continue;
    cv::circle(free, feature.pixel, cvRound(spacing_px), 0, cv::FILLED);
    --wanted;
  }
  const cv::Rect box = cv::boundingRect(free);
  if (wanted <= 0 || box.empty()) return;
  std::vector<cv::Point2f> corners;
  cv::goodFeaturesToTrack(last_.texture(box), corners, wanted, 0.05, spacing_px, free(box), 7);
  for (const cv::Point2f& corner : corners) {
    features_.push_back({next_id_++, corner + cv::Point2f(box.tl()), on_hand});
  }
}

}  // namespace foodtrack
