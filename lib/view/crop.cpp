#include "view/crop.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <span>
#include <vector>

#include "core/fail.h"
#include "core/mat.h"
#include "foodtrack/super_resolver.h"
#include "view/pixels.h"

namespace foodtrack {
namespace {

constexpr double kMaxFoodSizePx = 300;  // The side of a square with the area of its box.
constexpr double kMarginShare = 0.25;
constexpr double kMaxZoomStep = 1.02;
constexpr double kMaxZoomLag = 1.4;
constexpr int kMinFoodPixels = 100;

template <typename ImageType>
ImageType Cut(const ImageType& image, const cv::Rect& box) {
  return image.empty() ? image : AsImage<ImageType>(AsMat(image)(box).clone());
}

void MoveHands(Frame& frame, const Camera& from) {
  if (!frame.hands) return;
  for (Hand& hand : *frame.hands) {
    for (Eigen::Vector3f& joint : hand.joints_px) {
      joint.head<2>() =
          frame.camera.Project(from.Unproject(joint.head<2>().cast<double>())).cast<float>();
      joint.z() *= frame.camera.focal_px.x() / from.focal_px.x();
    }
  }
}

std::optional<DepthMap> CutDepth(const DepthMap& map, const Camera& crop) {
  const Eigen::Vector2d low = map.camera.Project(crop.Unproject({0, 0}));
  const Eigen::Vector2d high = map.camera.Project(crop.Unproject({crop.width, crop.height}));
  const cv::Rect box = cv::Rect(cv::Point(cvFloor(low.x()), cvFloor(low.y())),
                                cv::Point(cvCeil(high.x()), cvCeil(high.y()))) &
                       cv::Rect(0, 0, map.depth.width(), map.depth.height());
  if (box.empty()) return std::nullopt;
  return DepthMap{map.camera.Cropped(box.x, box.y, box.width, box.height), Cut(map.depth, box),
                  Cut(map.confidence, box), map.unit};
}

// Resamples each label's share of a pixel, which keeps outlines where they were.
LabelImage ResizedLabels(const Frame& frame, const cv::Size& size) {
  const int filter = size.width < frame.camera.width ? cv::INTER_AREA : cv::INTER_LINEAR;
  cv::Mat food;
  cv::Mat background;
  cv::resize(Pixels(frame, kFood), food, size, 0, 0, filter);
  cv::resize(Pixels(frame, kBackground), background, size, 0, 0, filter);
  cv::Mat labels(size, CV_8U, cv::Scalar(kHand));
  labels.setTo(cv::Scalar(kBackground), background > 127);
  labels.setTo(cv::Scalar(kFood), food > 127);
  return AsImage<LabelImage>(labels);
}

// The food in a whole frame. Specks far smaller than it are more often a mask's mistake than a
// crumb, and they would throw its outline, so they count as unknown.
struct Food {
  cv::Rect box;  // Without the specks, as is the area.
  int area_px = 0;
  std::vector<cv::Point> specks;
};

Food FindFood(const Frame& frame) {
  constexpr double kMinShare = 0.02;
  if (!frame.mask) return {};
  const cv::Mat pixels = Pixels(frame, kFood);
  const cv::Rect all = cv::boundingRect(pixels);
  if (all.empty()) return {};
  cv::Mat pieces;
  const int count = cv::connectedComponents(pixels(all), pieces);
  const int area_px = cv::countNonZero(pixels(all));
  if (count == 2) return {all, area_px};

  std::vector<int> areas_px(count);
  for (const int piece : std::span(pieces.ptr<int>(), pieces.total())) ++areas_px[piece];
  Food food;
  cv::Mat kept = pixels(all);
  for (int y = 0; y < all.height; ++y) {
    for (int x = 0; x < all.width; ++x) {
      const int piece = pieces.at<int>(y, x);
      if (piece == 0 || areas_px[piece] >= kMinShare * area_px) continue;
      food.specks.push_back(all.tl() + cv::Point(x, y));
      kept.at<std::uint8_t>(y, x) = 0;
    }
  }
  food.box = cv::boundingRect(kept) + all.tl();
  food.area_px = area_px - static_cast<int>(food.specks.size());
  return food;
}

}  // namespace

Frame WithImage(const Frame& frame, RgbImage image) {
  if (image.empty()) Fail(ErrorCode::kBadInput, "the new image for frame {} is empty", frame.index);
  Frame result = frame;
  result.camera = frame.camera.Resized(image.width(), image.height());
  if (frame.mask) result.mask->labels = ResizedLabels(frame, {image.width(), image.height()});
  result.image = std::move(image);
  MoveHands(result, frame.camera);
  return result;
}

Frame Cropper::Crop(const Frame& frame) {
  Frame crop = frame;
  const Food food = FindFood(frame);
  if (food.area_px < kMinFoodPixels) {
    zoom_.reset();
    crop.image = {};
    crop.mask.reset();
    crop.depth.reset();
    return crop;
  }

  cv::Rect box = food.box;
  const double size_px = std::sqrt(box.area());
  const int margin = 8 + static_cast<int>(kMarginShare * size_px);
  box = (box - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) &
        cv::Rect(0, 0, frame.mask->labels.width(), frame.mask->labels.height());
  crop.camera = frame.camera.Cropped(box.x, box.y, box.width, box.height);
  crop.image = Cut(frame.image, box);
  crop.mask->labels = Cut(frame.mask->labels, box);
  for (const cv::Point& speck : food.specks) {
    if (box.contains(speck)) crop.mask->labels.at(speck.x - box.x, speck.y - box.y) = kHand;
  }
  if (frame.depth) crop.depth = CutDepth(*frame.depth, crop.camera);
  MoveHands(crop, frame.camera);

  const double wanted = std::min(1.0, kMaxFoodSizePx / size_px);
  zoom_ = zoom_ ? std::clamp(wanted, *zoom_ / kMaxZoomStep, *zoom_ * kMaxZoomStep) : wanted;
  zoom_ = std::min(*zoom_, kMaxZoomLag * wanted);
  if (*zoom_ == 1) return crop;
  cv::Mat small;
  cv::resize(AsMat(crop.image), small, {cvCeil(box.width * *zoom_), cvCeil(box.height * *zoom_)}, 0,
             0, cv::INTER_AREA);
  return WithImage(crop, AsImage<RgbImage>(small));
}

}  // namespace foodtrack
