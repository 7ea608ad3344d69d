#include "segment/outline.h"

#include <gtest/gtest.h>

#include <numbers>

#include "segment/scene.h"

namespace foodtrack::segment {
namespace {

const cv::Size kSize(384, 384);
const cv::Point2f kCentre(190.3F, 200.6F);
constexpr float kRadius = 110;

/// Logits as steep as the network's, of a disc that is 1.5 pixels too small.
cv::Mat1f TightLogits() {
  cv::Mat1f logits(kGridSide, kGridSide);
  for (int y = 0; y < kGridSide; ++y) {
    for (int x = 0; x < kGridSide; ++x) {
      logits(y, x) =
          2 * (kRadius - 1.5 - cv::norm(cv::Point2f(4 * x + 1.5, 4 * y + 1.5) - kCentre));
    }
  }
  return logits;
}

double RadiusOf(const Region& disc) { return std::sqrt(Area(disc) / std::numbers::pi); }

TEST(Outline, MovesOntoTheEdgeOfColour) {
  const cv::Mat3b image = Blend(Texture(kSize, {90, 130, 190}, 1),
                                Texture(kSize, {250, 150, 30}, 2), Disc(kSize, kCentre, kRadius));
  EXPECT_NEAR(RadiusOf(TraceOutline(image, TightLogits())), kRadius, 0.2);
}

TEST(Outline, StaysWithTheNetworkWhereThereIsNoEdge) {
  const cv::Mat3b blank(kSize, cv::Vec3b(120, 120, 120));
  EXPECT_NEAR(RadiusOf(TraceOutline(blank, TightLogits())), kRadius - 1, 0.2);
}

}  // namespace
}  // namespace foodtrack::segment
