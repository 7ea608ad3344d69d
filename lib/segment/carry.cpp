#include "segment/carry.h"

#include <opencv2/imgproc.hpp>

#include "foodtrack/image.h"
#include "segment/motion.h"
#include "segment/window.h"

namespace foodtrack::segment {
namespace {

constexpr int kSide = 128;
constexpr float kMargin = 0.5F;

}  // namespace

Carried Carry(const LabelledImage& from, const cv::Mat3b& image) {
  const cv::Rect rect = Window::Around(from.food_box, kMargin, image.size()).rect;
  const auto shrink = [](const cv::Mat& picture) { return Resized(picture, {kSide, kSide}); };
  const cv::Mat2f flow = DenseFlow(shrink(Grey(image(rect))), shrink(Grey(from.image(rect))));
  const auto carry = [&](const Region& region) { return PullBack(shrink(region), flow); };
  const auto enlarge = [&](const cv::Mat& small) {
    Region large;
    cv::resize(small, large, rect.size());
    return Region(large > 127);
  };
  const cv::Mat small_food = carry(from.labels(rect) == kFood);
  const Region food = enlarge(small_food);

  Carried carried{.labels = cv::Mat1b(image.size(), kBackground)};
  carried.labels(rect).setTo(kHand, enlarge(carry(from.labels(rect) != kBackground)));
  carried.labels(rect).setTo(kFood, food);
  carried.food_box = cv::boundingRect(food) + rect.tl();
  const Region on_food = small_food > 127;
  constexpr float kFoodSide = kSide / (1 + 2 * kMargin);
  carried.travel = cv::mean(Speed(flow), on_food)[0] / kFoodSide;
  carried.turn = cv::mean(Speed(flow - cv::mean(flow, on_food)), on_food)[0] / kFoodSide;
  return carried;
}

}  // namespace foodtrack::segment
