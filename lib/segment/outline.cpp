#include "segment/outline.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace foodtrack::segment {
namespace {

// Doubt is settled in the food's favour: other views carve away a pixel too many, but none gives
// back a pixel too few.
constexpr float kThresholdLogit = -1;
constexpr float kBandCells = 0.6F;  // How far from the network's outline a pixel may change sides.
constexpr float kLeastBandPx = 1.5F;
constexpr float kNoiseLevels = 12;  // A difference of colour that is trusted by half.

/// In pixels from the region's edge; positive inside.
cv::Mat1f SignedDistance(const Region& region) {
  cv::Mat1f inside;
  cv::Mat1f outside;
  cv::distanceTransform(region, inside, cv::DIST_L2, cv::DIST_MASK_5);
  cv::distanceTransform(~region, outside, cv::DIST_L2, cv::DIST_MASK_5);
  cv::Mat1f distance = 0.5 - outside;
  cv::Mat1f(inside - 0.5).copyTo(distance, region);
  return distance;
}

/// For each cell, the colours of the nearby pixels of `strip`, summed, and then their count.
cv::Mat4f SumColours(const cv::Mat3b& image, const Region& strip, cv::Size grid) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(strip, pixels);
  cv::Mat4f sums = cv::Mat4f::zeros(grid);
  for (const cv::Point& pixel : pixels) {
    const cv::Vec3b& colour = image(pixel);
    sums(pixel.y * grid.height / image.rows, pixel.x * grid.width / image.cols) +=
        cv::Vec4f(colour[0], colour[1], colour[2], 1);
  }
  cv::GaussianBlur(sums, sums, {}, 1.2);
  return sums;
}

/// From -1, if the colour is clearly that of the outside, to 1.
float Side(const cv::Vec3f& colour, const cv::Vec4f& inside_sum, const cv::Vec4f& outside_sum) {
  constexpr float kLeastCount = 0.1F;
  if (std::min(inside_sum[3], outside_sum[3]) < kLeastCount) return 0;
  const cv::Vec3f outside = cv::Vec3f(outside_sum.val) / outside_sum[3];
  const float contrast = cv::norm(cv::Vec3f(inside_sum.val) / inside_sum[3] - outside);
  // Measured from the outside's colour alone, since a food's rim, such as a crust, is often a
  // third.
  const float side = std::min<float>(2 * cv::norm(colour - outside) - contrast, contrast);
  return side * contrast / (contrast * contrast + kNoiseLevels * kNoiseLevels);
}

}  // namespace

Region TraceOutline(const cv::Mat3b& image, const cv::Mat1f& logits) {
  cv::Mat1f fine_logits;
  cv::resize(logits, fine_logits, image.size(), 0, 0, cv::INTER_CUBIC);
  Region region = fine_logits > kThresholdLogit;

  const float cell_px = std::sqrt(static_cast<float>(image.total()) / logits.total());
  const float band = std::max(kLeastBandPx, kBandCells * cell_px);
  const cv::Mat1f distance = SignedDistance(region);
  const Region in_band = cv::abs(distance) <= band;
  const Region beside_band = (cv::abs(distance) < 2 * band) & ~in_band;
  const cv::Mat4f inside = SumColours(image, beside_band & region, logits.size());
  const cv::Mat4f outside = SumColours(image, beside_band & ~region, logits.size());

  std::vector<cv::Point> pixels;
  cv::findNonZero(in_band, pixels);
  for (const cv::Point& pixel : pixels) {
    const cv::Point cell(pixel.x * logits.cols / image.cols, pixel.y * logits.rows / image.rows);
    const float side = Side(image(pixel), inside(cell), outside(cell));
    region(pixel) = distance(pixel) / band + 2 * side > 0 ? 255 : 0;
  }
  return region;
}

}  // namespace foodtrack::segment
