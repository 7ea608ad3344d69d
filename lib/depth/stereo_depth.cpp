#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/mat.h"
#include "core/parallel.h"
#include "depth/sweep.h"
#include "foodtrack/depth_estimator.h"
#include "view/hull.h"
#include "view/pixels.h"

namespace foodtrack {
namespace {

constexpr double kDegree = std::numbers::pi / 180;
constexpr int kMaxReferences = 24;
constexpr double kMinReferenceStep = 12 * kDegree;
constexpr int kSources = 4;
constexpr double kBestBaseline = 13 * kDegree;
constexpr int kHullSamples = 60'000;
constexpr double kFoodSidePx = 130;  // Of a square with the area of the food's box.
constexpr double kMinScore = 0.6;

double Angle(const Eigen::Vector3d& a, const Eigen::Vector3d& b) {
  return std::acos(std::clamp(a.dot(b), -1.0, 1.0));
}

// The food's box in the keyframe's `Texture`, at the working size times `detail`.
StereoView Prepare(const Keyframe& keyframe, const cv::Mat& texture, double detail) {
  const Frame& frame = keyframe.frame;
  cv::Rect box = cv::boundingRect(Pixels(frame, kFood));
  const double zoom = detail * std::min(1.0, kFoodSidePx / std::sqrt(box.area()));
  const int margin = cvCeil(5 / zoom);
  box = (box - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) &
        cv::Rect({}, texture.size());
  const cv::Size size(std::max(12, cvRound(box.width * zoom)),
                      std::max(12, cvRound(box.height * zoom)));
  StereoView view{
      frame.camera.Cropped(box.x, box.y, box.width, box.height).Resized(size.width, size.height),
      *keyframe.cam_from_object};
  texture(box).convertTo(view.texture, CV_32F, 1, -128);
  cv::resize(view.texture, view.texture, size, 0, 0, cv::INTER_AREA);
  return view;
}

// Views as far apart as can be. Directions are zero for keyframes that cannot serve.
std::vector<int> ChooseReferences(std::span<const Keyframe> window,
                                  const std::vector<Eigen::Vector3d>& directions) {
  std::vector<double> gaps;
  for (const Keyframe& keyframe : window) {
    gaps.push_back(CanMeasure(keyframe) ? std::numbers::pi : 0);
  }
  std::vector<int> chosen;
  while (std::ssize(chosen) < kMaxReferences) {
    const int next = static_cast<int>(std::ranges::max_element(gaps) - gaps.begin());
    if (gaps[next] < kMinReferenceStep) break;
    chosen.push_back(next);
    gaps[next] = 0;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      gaps[i] = std::min(gaps[i], Angle(directions[i], directions[next]));
    }
  }
  return chosen;
}

// Views at a good angle from the reference and from each other. Those close in time are preferred,
// since they share its light, its grip and its pose error.
std::vector<int> ChooseSources(std::span<const Keyframe> window,
                               const std::vector<Eigen::Vector3d>& directions, int reference) {
  constexpr double kUnusable = 1e9;
  std::vector<double> costs;
  for (std::size_t i = 0; i < window.size(); ++i) {
    const double angle = Angle(directions[i], directions[reference]);
    const double apart_s = std::abs(window[i].frame.time_s - window[reference].frame.time_s);
    costs.push_back(angle < 0.3 * kBestBaseline || angle > 2.2 * kBestBaseline
                        ? kUnusable
                        : std::abs(std::log(angle / kBestBaseline)) + 0.2 * std::min(apart_s, 3.0));
  }
  std::vector<int> chosen;
  while (std::ssize(chosen) < kSources) {
    const int next = static_cast<int>(std::ranges::min_element(costs) - costs.begin());
    if (costs[next] >= kUnusable) break;
    chosen.push_back(next);
    for (std::size_t i = 0; i < costs.size(); ++i) {
      costs[i] += 1.5 * std::max(0.0, 1 - Angle(directions[i], directions[next]) / kBestBaseline);
    }
    costs[next] = kUnusable;
  }
  return chosen;
}

// Spreads the weighted values over the whole picture: smoothly, and from further where few are
// near.
cv::Mat Spread(const cv::Mat& values, const cv::Mat& weights, double sigma_px) {
  cv::Mat filled(values.size(), CV_32F,
                 cv::Scalar(values.dot(weights) / (cv::sum(weights)[0] + 1e-9)));
  for (const double sigma : {4 * sigma_px, sigma_px}) {
    const cv::Mat trust = weights + 1e-3;
    filled = WeightedBlur((values.mul(weights) + 1e-3 * filled) / trust, trust, sigma);
  }
  return filled;
}

// The depth of the hull's near side. The food cannot be nearer.
cv::Mat HullDepth(const Grid& hull, const StereoView& view) {
  cv::Mat depth = cv::Mat::zeros(view.texture.size(), CV_32F);
  cv::Mat hit = depth.clone();
  const Rigid3d object_from_cam = view.cam_from_object.inverse();
  for (int y = 0; y < depth.rows; ++y) {
    for (int x = 0; x < depth.cols; ++x) {
      const auto z = hull.Cast(object_from_cam.translation(),
                               object_from_cam.linear() * view.camera.Unproject({x, y}));
      depth.at<float>(y, x) = z.value_or(0);
      hit.at<float>(y, x) = z.has_value();
    }
  }
  return Spread(depth, hit, 1.5);
}

// Keeps the well-matched depths that lie on the food and agree with their surroundings.
cv::Mat Weights(const SweepResult& sweep, const StereoView& view, const Frame& frame, double step) {
  cv::Mat median;
  cv::medianBlur(sweep.depth, median, 5);
  cv::Mat weights = cv::max((sweep.score - kMinScore) / (1 - kMinScore), 0.0);
  cv::Mat food(weights.size(), CV_8U);
  for (int y = 0; y < food.rows; ++y) {
    for (int x = 0; x < food.cols; ++x) {
      const Label label = LabelAt(frame, frame.camera.Project(view.camera.Unproject({x, y})));
      food.at<std::uint8_t>(y, x) = label == kFood ? 255 : 0;
    }
  }
  const cv::Mat smooth = (cv::abs(sweep.depth - median) < step) & (weights > 0);
  weights.setTo(0, ~(Eroded(food, 2) & Eroded(smooth, 1)));
  return weights;
}

class StereoDepth final : public DepthEstimator {
 public:
  std::vector<std::optional<DepthMap>> Estimate(std::span<const Keyframe> window) const override {
    const WithoutIpp without_ipp;
    std::vector<std::optional<DepthMap>> depths(window.size());
    const std::optional<Grid> hull = VisualHull(window, kHullSamples);
    if (!hull) return depths;

    const Eigen::Vector3d centre = hull->Centre();
    std::vector<Eigen::Vector3d> directions(window.size(), Eigen::Vector3d::Zero());
    std::vector<StereoView> coarse(window.size());
    std::vector<StereoView> fine(window.size());
    ParallelFor(window.size(), [&](int i) {
      const Keyframe& keyframe = window[i];
      if (!keyframe.cam_from_object || !keyframe.frame.mask ||
          FoodDisc(keyframe.frame).radius_px == 0)
        return;
      directions[i] = (keyframe.cam_from_object->inverse().translation() - centre).normalized();
      const cv::Mat texture = Texture(keyframe.frame, Pixels(keyframe.frame, kFood));
      coarse[i] = Prepare(keyframe, texture, 0.55);
      fine[i] = Prepare(keyframe, texture, 1);
    });

    const std::vector<int> references = ChooseReferences(window, directions);
    ParallelFor(references.size(), [&](int i) {
      const int reference = references[i];
      const std::vector<int> sources = ChooseSources(window, directions, reference);
      if (sources.size() < 2) return;
      const auto sweep = [&](const std::vector<StereoView>& views, const cv::Mat& start,
                             double step, int count) {
        std::vector<const StereoView*> others;
        others.reserve(sources.size());
        for (const int source : sources) others.push_back(&views[source]);
        SweepResult result = Sweep(views[reference], others, start, step, count);
        result.score = Weights(result, views[reference], window[reference].frame, step);
        return result;
      };
      // A step moves a point by two thirds of a pixel in a source at the best baseline.
      const double distance = (*window[reference].cam_from_object * centre).z();
      const auto step_of = [&](const StereoView& view) {
        return 0.67 * distance / view.camera.focal_px.x() / std::sin(kBestBaseline);
      };

      // First deep behind the hull, then closely around what that found.
      const double coarse_step = step_of(coarse[reference]);
      const cv::Mat near = HullDepth(*hull, coarse[reference]);
      const SweepResult rough = sweep(coarse, near - 2 * coarse_step, coarse_step, 16);
      cv::Mat guess = near + Spread(rough.depth - near, rough.score, 1.5);
      const Camera& small = coarse[reference].camera;
      const Camera& large = fine[reference].camera;
      const Eigen::Vector2d origin = large.Project(small.Unproject({0, 0}));
      const Eigen::Vector2d zoom = large.focal_px.cwiseQuotient(small.focal_px);
      cv::warpAffine(guess.clone(), guess,
                     cv::Matx23d(zoom.x(), 0, origin.x(), 0, zoom.y(), origin.y()),
                     {large.width, large.height}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
      const double fine_step = step_of(fine[reference]);
      SweepResult found = sweep(fine, guess - 3.5 * fine_step, fine_step, 8);
      found.depth.setTo(std::numeric_limits<float>::quiet_NaN(), found.score == 0);
      depths[reference] = DepthMap{large, AsImage<FloatImage>(found.depth),
                                   AsImage<FloatImage>(found.score), DepthUnit::kTracker};
    });
    return depths;
  }
};

}  // namespace

std::shared_ptr<DepthEstimator> CreateStereoDepth() { return std::make_shared<StereoDepth>(); }

}  // namespace foodtrack
