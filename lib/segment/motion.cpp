#include "segment/motion.h"

#include <algorithm>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>
#include <vector>

namespace foodtrack::segment {
namespace {

constexpr int kLongerSide =
    384;  // Motion is measured at this size, and the next two in its pixels.
constexpr int kLeastSide = 32;
constexpr float kLeastMotionPx = 1;

cv::Mat2f PixelCentres(cv::Size size) {
  cv::Mat2f centres(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) centres(y, x) = cv::Vec2f(x, y);
  }
  return centres;
}

/// The flow of the homography that explains most of `flow`.
cv::Mat2f SceneFlow(const cv::Mat2f& flow) {
  constexpr int kStep = 8;
  std::vector<cv::Point2f> from;
  std::vector<cv::Point2f> to;
  for (int y = kStep / 2; y < flow.rows; y += kStep) {
    for (int x = kStep / 2; x < flow.cols; x += kStep) {
      from.emplace_back(x, y);
      to.push_back(from.back() + cv::Point2f(flow(y, x)));
    }
  }
  const cv::Mat homography = cv::findHomography(from, to, cv::RANSAC, kLeastMotionPx / 2);
  if (homography.empty()) return flow;
  const cv::Mat2f centres = PixelCentres(flow.size());
  cv::Mat2f moved;
  cv::perspectiveTransform(centres, moved, homography);
  return moved - centres;
}

/// How badly the flow explains the neighbourhood of each pixel, in grey levels.
cv::Mat1f Mismatch(const cv::Mat1b& from, const cv::Mat1b& to, const cv::Mat2f& flow) {
  cv::Mat difference;
  cv::absdiff(from, PullBack(to, flow), difference);
  cv::Mat1f mismatch;
  cv::boxFilter(difference, mismatch, CV_32F, {5, 5});
  return mismatch;
}

/// Without specks, at `size`.
Region Enlarged(const Region& region, cv::Size size) {
  Region large;
  cv::medianBlur(region, large, 5);
  cv::resize(large, large, size, 0, 0, cv::INTER_NEAREST_EXACT);
  return large;
}

}  // namespace

cv::Mat1b Grey(const cv::Mat3b& image) {
  cv::Mat1b grey;
  cv::cvtColor(image, grey, cv::COLOR_RGB2GRAY);
  return grey;
}

cv::Mat2f DenseFlow(const cv::Mat1b& from, const cv::Mat1b& to) {
  const auto search = cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_FAST);
  search->setFinestScale(1);
  cv::Mat flow;
  search->calc(from, to, flow);
  return flow;
}

cv::Mat1f Speed(const cv::Mat2f& flow) {
  std::vector<cv::Mat1f> steps;
  cv::split(flow, steps);
  cv::Mat1f speed;
  cv::magnitude(steps[0], steps[1], speed);
  return speed;
}

cv::Mat PullBack(const cv::Mat& image, const cv::Mat2f& flow) {
  cv::Mat pulled;
  cv::remap(image, pulled, PixelCentres(flow.size()) + flow, cv::noArray(), cv::INTER_LINEAR,
            cv::BORDER_REPLICATE);
  return pulled;
}

MotionPicture::MotionPicture(const cv::Mat3b& image) : frame_size(image.size()) {
  const double scale = double{kLongerSide} / std::max(image.cols, image.rows);
  grey = Grey(Resized(image, {std::max(kLeastSide, cvRound(image.cols * scale)),
                              std::max(kLeastSide, cvRound(image.rows * scale))}));
}

Motion Motion::Within(const Window& window) const {
  return {window.Cut(moving, kGridSide) > 127, window.Cut(still, kGridSide) > 127};
}

float Motion::Of(const Region& region) const {
  constexpr float kDoubt = 0.1F;  // Keeps a few cells from speaking for a blank wall.
  const float share = ShareIn(region, moving);
  return share / (share + ShareIn(region, still) + kDoubt);
}

Motion FindMotion(const MotionPicture& picture, const MotionPicture& other) {
  constexpr float kNoiseLevels = 1.5F;
  const cv::Mat1b& now = picture.grey;
  // Undoes a change of exposure.
  const cv::Mat1b before = other.grey * ((cv::mean(now)[0] + 1) / (cv::mean(other.grey)[0] + 1));
  const cv::Mat2f flow = DenseFlow(now, before);
  const cv::Mat2f scene_flow = SceneFlow(flow);
  const cv::Mat1f speed = Speed(flow - scene_flow);

  // Flow is arbitrary on a blank surface, and spills from a moving thing onto the scene beside it.
  // So a pixel moves only if the scene's flow fits it worse than its own, and is still only if the
  // scene's flow fits it better than a slightly wrong one.
  const cv::Mat1f as_scene = Mismatch(now, before, scene_flow);
  const cv::Mat1f as_flow = Mismatch(now, before, flow);
  const cv::Mat1f as_wrong = cv::max(Mismatch(now, before, scene_flow + cv::Scalar(2, 0)),
                                     Mismatch(now, before, scene_flow + cv::Scalar(0, 2)));
  const Region moving = (speed > kLeastMotionPx) & (as_scene > 1.3 * as_flow + kNoiseLevels);
  const Region still = (as_wrong > 1.5 * as_scene + kNoiseLevels) & ~moving;
  return {Enlarged(moving, picture.frame_size), Enlarged(still, picture.frame_size)};
}

}  // namespace foodtrack::segment
