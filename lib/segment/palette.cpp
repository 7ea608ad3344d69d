#include "segment/palette.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace foodtrack::segment {
namespace {

constexpr int kHueBins = 48;  // Along each of the two ratios.
constexpr int kBrightnessBins = 6;

/// Ratios between channels do not change with the strength of the light. The offset keeps the
/// noise of dark pixels from counting as hue.
int HueBin(int channel, int green) {
  constexpr float kOffset = 16;
  const float ratio = (channel - green) / (channel + green + kOffset);
  return std::clamp(cvFloor((ratio + 0.5F) * kHueBins), 0, kHueBins - 1);
}

cv::Point Bin(const cv::Vec3b& rgb) {
  return {(rgb[0] + rgb[1] + rgb[2]) * kBrightnessBins / (3 * 256),
          HueBin(rgb[0], rgb[1]) * kHueBins + HueBin(rgb[2], rgb[1])};
}

}  // namespace

Palette::Palette() : shares_(cv::Mat1f::zeros(kHueBins * kHueBins, kBrightnessBins)) {}

Palette::Palette(const cv::Mat3b& rgb, const cv::Mat& region) : Palette() {
  std::vector<cv::Point> pixels;
  cv::findNonZero(region, pixels);
  for (const cv::Point& pixel : pixels) shares_(Bin(rgb(pixel))) += 1.0F / pixels.size();
  cv::GaussianBlur(shares_, shares_, {3, 1}, 0.7);
  cv::Mat by_hue = shares_.reshape(kBrightnessBins, kHueBins);
  cv::GaussianBlur(by_hue, by_hue, {3, 3}, 0.6);
}

void Palette::Blend(const Palette& other, float rate) {
  if (Area(shares_) == 0) rate = 1;
  shares_ = cv::Mat1f(shares_ * (1 - rate) + other.shares_ * rate);
}

float Palette::Similarity(const Palette& other) const {
  if (Area(shares_) == 0 || Area(other.shares_) == 0) return 0;
  const double distance = cv::compareHist(shares_, other.shares_, cv::HISTCMP_BHATTACHARYYA);
  return 1 - distance * distance;
}

Region Palette::Claims(const cv::Mat3b& rgb, const Palette& other, float odds) const {
  constexpr float kRareShare = 1e-4F;  // A colour that neither has is claimed by neither.
  Region claimed(rgb.size());
  std::transform(rgb.begin(), rgb.end(), claimed.begin(), [&](const cv::Vec3b& colour) {
    const cv::Point bin = Bin(colour);
    return shares_(bin) > odds * (other.shares_(bin) + kRareShare) ? 255 : 0;
  });
  return claimed;
}

Region CouldBeSkin(const cv::Mat3b& rgb) {
  cv::Mat3b luma_red_blue;
  cv::cvtColor(rgb, luma_red_blue, cv::COLOR_RGB2YCrCb);
  Region skin;
  cv::inRange(luma_red_blue, cv::Scalar(0, 133, 77), cv::Scalar(255, 173, 130), skin);
  return skin;
}

}  // namespace foodtrack::segment
