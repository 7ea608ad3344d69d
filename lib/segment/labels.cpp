#include "segment/labels.h"

#include <opencv2/imgproc.hpp>

#include "foodtrack/image.h"
#include "segment/outline.h"

namespace foodtrack::segment {
namespace {

/// Logits of what must not count as background, since background carves the shape.
cv::Mat1f UnknownLogits(const FoodMask& food, const HandMask& hands) {
  constexpr float kSure = 4;
  constexpr float kHandFringe = 1.5F;  // Hands too are drawn slightly small.
  constexpr float kDoubtfulFood = -2.5F;
  cv::Mat1f logits(kGridSide, kGridSide, -kSure);
  if (hands.mask) {
    cv::Mat1f(hands.mask->logits + kHandFringe).copyTo(logits, Grown(hands.region, 2));
  }
  const Region& sure_food = food.mask.region;
  const Region hand = logits > 0;
  const Region seam = Closed(sure_food | hand, 2) & Grown(hand, 2) & Grown(sure_food, 2);
  // Logits pass through doubt at every outline; only a whole patch of it may be more of the food.
  const Region doubt = Opened((food.mask.logits > kDoubtfulFood) & ~sure_food, 1) | food.doubtful;
  logits.setTo(kSure, (seam | doubt | hands.suspected) & (logits < kSure));
  return logits;
}

/// Where the food and a hand both claim a patch, the surer one has it.
cv::Mat1f Uncontested(const Proposal& food, const HandMask& hands) {
  cv::Mat1f logits = food.logits.clone();
  if (hands.mask) {
    const Region lost = Opened(hands.region & food.region & (hands.mask->logits > logits), 1);
    cv::Mat1f(-hands.mask->logits).copyTo(logits, lost);
  }
  return logits;
}

/// An arm goes on beyond the window, and may hide more of the food there.
void DrawUnknown(const cv::Mat1f& logits, const Window& window, cv::Mat1b& labels) {
  const cv::Point pad(window.rect.width / 4, window.rect.height / 4);
  cv::Mat1f fine_logits;
  cv::resize(logits, fine_logits, window.rect.size());
  Region unknown;
  cv::copyMakeBorder(fine_logits > 0, unknown, pad.y, pad.y, pad.x, pad.x, cv::BORDER_REPLICATE);
  const cv::Rect padded(window.rect.tl() - pad, unknown.size());
  const cv::Rect visible = padded & cv::Rect({}, labels.size());
  labels(visible).setTo(kHand, unknown(visible - padded.tl()));
}

}  // namespace

cv::Mat1b DrawLabels(const cv::Mat3b& image, const Window& window, const FoodMask& food,
                     const HandMask& hands) {
  cv::Mat1b labels(image.size(), kBackground);
  DrawUnknown(UnknownLogits(food, hands), window, labels);
  labels(window.rect).setTo(kFood, TraceOutline(image(window.rect), Uncontested(food.mask, hands)));
  return labels;
}

}  // namespace foodtrack::segment
