#include "view/outline.h"

#include <opencv2/imgproc.hpp>

#include "view/pixels.h"

namespace foodtrack {

Outline FindOutline(const Frame& frame) {
  const cv::Mat food = Pixels(frame, kFood);
  std::vector<cv::Point> edge;
  cv::findNonZero(food - Eroded(food, 1), edge);
  if (edge.empty()) return {};
  std::vector<cv::Point> hull;
  cv::convexHull(edge, hull);
  const cv::Mat clear = ClearOfHands(frame);
  Outline outline;
  for (const cv::Point& corner : hull) {
    outline.push_back({ToEigen(corner), clear.at<std::uint8_t>(corner) == 0});
  }
  return outline;
}

}  // namespace foodtrack
