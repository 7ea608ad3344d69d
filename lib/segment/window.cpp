#include "segment/window.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>

namespace foodtrack::segment {
namespace {

constexpr float kMinSidePx = 96;
// SAM 2 was trained on video frames squashed to a square, so it takes this much stretching.
constexpr float kMaxAspect = 1.4F;

cv::Range FitSpan(float centre, float length, int limit) {
  const int size = std::min(cvRound(length), limit);
  const int start = std::clamp(cvRound(centre - size / 2.0), 0, limit - size);
  return {start, start + size};
}

}  // namespace

// Averaging by a whole factor is several times as fast as by any other.
cv::Mat Resized(const cv::Mat& picture, cv::Size size) {
  const int factor = picture.cols > 4 * size.width ? 4 : picture.cols > size.width ? 2 : 1;
  cv::Mat resized;
  cv::resize(picture, resized, size * factor);
  if (factor > 1) cv::resize(resized, resized, size, 0, 0, cv::INTER_AREA);
  return resized;
}

Window Window::Around(const cv::Rect2f& box, float margin, cv::Size frame) {
  const float longer = std::max(box.width, box.height);
  const float padding = 2 * margin * longer;
  const float least = std::max(kMinSidePx, (longer + padding) / kMaxAspect);
  const cv::Point2f centre = (box.tl() + box.br()) / 2;
  const cv::Range x = FitSpan(centre.x, std::max(box.width + padding, least), frame.width);
  const cv::Range y = FitSpan(centre.y, std::max(box.height + padding, least), frame.height);
  return {{x.start, y.start, x.size(), y.size()}};
}

cv::Point2f Window::ToGrid(cv::Point2f pixel) const {
  return {(pixel.x - rect.x + 0.5F) * kGridSide / rect.width - 0.5F,
          (pixel.y - rect.y + 0.5F) * kGridSide / rect.height - 0.5F};
}

cv::Rect2f Window::ToFrame(const cv::Rect& cells) const {
  const cv::Size2f cell = cv::Size2f(rect.size()) / float{kGridSide};
  return {rect.x + cells.x * cell.width, rect.y + cells.y * cell.height, cells.width * cell.width,
          cells.height * cell.height};
}

cv::Mat Window::Cut(const cv::Mat& image, int side) const {
  return Resized(image(rect), {side, side});
}

cv::Mat1b Window::Import(const cv::Mat1b& region, const Window& source) const {
  const cv::Point2f origin = ToGrid(cv::Point2f(source.rect.tl()) - cv::Point2f(0.5F, 0.5F));
  const float x = static_cast<float>(source.rect.width) / rect.width;
  const float y = static_cast<float>(source.rect.height) / rect.height;
  cv::Mat moved;
  cv::warpAffine(region, moved, cv::Matx23f(x, 0, origin.x + x / 2, 0, y, origin.y + y / 2),
                 region.size());
  return moved > 127;
}

bool Window::Clips(const cv::Mat1b& region, cv::Size frame) const {
  const cv::Rect cells = cv::boundingRect(region);
  return !cells.empty() && ((cells.x == 0 && rect.x > 0) || (cells.y == 0 && rect.y > 0) ||
                            (cells.br().x == kGridSide && rect.br().x < frame.width) ||
                            (cells.br().y == kGridSide && rect.br().y < frame.height));
}

}  // namespace foodtrack::segment
