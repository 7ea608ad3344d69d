#include "segment/labels.h"

#include <opencv2/imgproc.hpp>

#include "foodtrack/image.h"

namespace foodtrack::segment {
namespace {

/// The hands, their doubtful fringe, and the seam between them and the food.
Region Occluders(const cv::Mat1f& food_logits, const HandMask& hands) {
  constexpr float kFringeLogit = -1.5F;
  const Region hand = Grown(hands.region, 1) & (hands.mask->logits > kFringeLogit);
  const Region food = food_logits > 0;
  const Region seam = Closed(food | hand, 2) & Grown(hand, 3);
  return hand | (seam & Grown(food, 3));
}

/// An arm goes on beyond the window, and may hide more of the food there.
void DrawOccluders(const Region& occluders, const Window& window, cv::Mat1b& labels) {
  const int pad_x = window.rect.width / 4;
  const int pad_y = window.rect.height / 4;
  Region full;
  cv::resize(occluders, full, window.rect.size());
  cv::copyMakeBorder(full > 64, full, pad_y, pad_y, pad_x, pad_x, cv::BORDER_REPLICATE);
  const cv::Rect padded(window.rect.tl() - cv::Point(pad_x, pad_y), full.size());
  const cv::Rect visible = padded & cv::Rect({}, labels.size());
  labels(visible).setTo(kHand, full(visible - padded.tl()));
}

}  // namespace

cv::Mat1b DrawLabels(const cv::Mat3b& image, const Window& window, const cv::Mat1f& food_logits,
                     const HandMask& hands) {
  cv::Mat1b labels(image.size(), kBackground);
  if (hands.mask) DrawOccluders(Occluders(food_logits, hands), window, labels);
  cv::Mat1f logits;
  cv::resize(food_logits, logits, window.rect.size(), 0, 0, cv::INTER_CUBIC);
  labels(window.rect).setTo(kFood, logits > 0);
  return labels;
}

}  // namespace foodtrack::segment
