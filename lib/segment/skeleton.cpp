#include "segment/skeleton.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

namespace foodtrack::segment {
namespace {

constexpr int kWrist = 0;
constexpr std::array<int, 5> kFingerBases = {1, 5, 9, 13, 17};
constexpr int kMiddleBase = 9;
constexpr float kFingerWidth = 0.11F;  // As a share of the hand's length.

cv::Point2f Pixel(const Hand& hand, int joint) {
  return {hand.joints_px[joint].x(), hand.joints_px[joint].y()};
}

/// Along the bones from the wrist to the middle finger's tip, so bending does not shorten it.
float LengthPx(const Hand& hand) {
  float length = (hand.joints_px[kMiddleBase] - hand.joints_px[kWrist]).norm();
  for (int joint = kMiddleBase; joint < kMiddleBase + 3; ++joint) {
    length += (hand.joints_px[joint + 1] - hand.joints_px[joint]).norm();
  }
  return length;
}

}  // namespace

Skeleton::Skeleton(const Hand& hand, const Window& window) : bones(EmptyGrid()) {
  const auto cell = [&](int joint) { return cv::Point(window.ToGrid(Pixel(hand, joint))); };
  std::vector<cv::Point> palm = {cell(kWrist)};
  std::vector<cv::Point> fingers;
  for (const int base : kFingerBases) {
    palm.push_back(cell(base));
    const std::vector<cv::Point> chain = {cell(kWrist), cell(base), cell(base + 1), cell(base + 2),
                                          cell(base + 3)};
    cv::polylines(bones, chain, /*isClosed=*/false, 255);
    fingers.insert(fingers.end(), chain.begin() + 2, chain.end());
  }
  const float cells_per_px = kGridSide / std::sqrt(window.rect.area());
  const int radius =
      std::clamp(cvRound(kFingerWidth / 2 * LengthPx(hand) * cells_per_px), 1, kGridSide / 8);
  flesh = Grown(bones | Hull(palm), radius);
  reach = Grown(Hull(fingers), 2 * radius);
  // It may bend away from the hand's axis, so it is drawn as a wedge.
  const cv::Point back = cell(kWrist) - cell(kMiddleBase);
  const cv::Point across(-back.y, back.x);
  forearm = Hull(std::vector{cell(kWrist) + across / 2, cell(kWrist) - across / 2,
                             cell(kWrist) + 8 * back + 8 * across,
                             cell(kWrist) + 8 * back - 8 * across}) &
            ~flesh & ~reach;
}

std::vector<Skeleton> Skeletons(const Frame& frame, const Window& window) {
  std::vector<Skeleton> skeletons;
  if (frame.hands) {
    for (const Hand& hand : *frame.hands) skeletons.emplace_back(hand, window);
  }
  return skeletons;
}

cv::Rect2f GripBox(const Hand& hand) {
  cv::Point2f tips;
  for (const int base : kFingerBases) tips += Pixel(hand, base + 3) / 5;
  const float length = LengthPx(hand);
  return {tips.x - length, tips.y - length, 2 * length, 2 * length};
}

}  // namespace foodtrack::segment
