#include "segment/labels.h"

#include <gtest/gtest.h>

#include "foodtrack/image.h"

namespace foodtrack::segment {
namespace {

Proposal Block(const cv::Rect& cells) {
  cv::Mat1f logits(kGridSide, kGridSide, -12.0F);
  logits(cells) = 12;
  return {.logits = logits, .region = logits > 0};
}

class Labels : public testing::Test {
 protected:
  /// Food, a gap of two cells, and a hand that runs out of the window to the right.
  void SetUp() override {
    HandMask hands;
    hands.Add(Block({62, 40, kGridSide - 62, 16}));
    const cv::Mat3b image(400, 400, cv::Vec3b(100, 100, 100));
    labels_ = DrawLabels(image, {{50, 50, 2 * kGridSide, 2 * kGridSide}},
                         {Block({30, 30, 30, 36}), EmptyGrid()}, hands);
  }

  int AtCell(int x, int y) const { return labels_(50 + 2 * y, 50 + 2 * x); }

  cv::Mat1b labels_;
};

TEST_F(Labels, LeaveNoBackgroundBetweenFoodAndFinger) {
  for (int x = 31; x < kGridSide; ++x) EXPECT_EQ(AtCell(x, 48), x <= 59 ? kFood : kHand) << x;
}

TEST_F(Labels, KeepTheBackgroundBesideTheFood) {
  EXPECT_EQ(AtCell(29, 48), kBackground);
  EXPECT_EQ(AtCell(61, 33), kBackground);
}

TEST_F(Labels, ContinueAnArmBeyondTheWindow) {
  EXPECT_EQ(AtCell(kGridSide + 15, 48), kHand);
  EXPECT_EQ(AtCell(kGridSide + 15, 20), kBackground);
}

}  // namespace
}  // namespace foodtrack::segment
