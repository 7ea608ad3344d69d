#include "segment/chosen_thing.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/fail.h"
#include "segment/grip.h"

namespace foodtrack::segment {
namespace {

cv::Point2f ToPoint(const Eigen::Vector2d& pixel) { return cv::Point2d(pixel.x(), pixel.y()); }

void CheckInside(const Target& target, cv::Size size) {
  const Eigen::AlignedBox2d frame(Eigen::Vector2d(-0.5, -0.5),
                                  Eigen::Vector2d(size.width - 0.5, size.height - 0.5));
  if (const auto& point = target.point_px; point && !frame.contains(*point)) {
    Fail(ErrorCode::kBadInput, "the point {},{} lies outside the first frame, which is {}x{}",
         point->x(), point->y(), size.width, size.height);
  }
  const auto& box = target.box_px;
  if (box && !(box->sizes().allFinite() && (frame.intersection(*box).sizes().array() >= 1).all())) {
    Fail(ErrorCode::kBadInput,
         "the box {},{},{},{} covers no pixel of the first frame, which is {}x{}", box->min().x(),
         box->min().y(), box->max().x(), box->max().y(), size.width, size.height);
  }
}

/// One frame shows no motion.
Grip StillGrip(const nn::Sam2& network, const Frame& frame, const Window& window) {
  const Region nothing = Region::zeros(frame.image.height(), frame.image.width());
  return {network, frame, window, {nothing, nothing}};
}

std::optional<Sighting> FindInBox(const nn::Sam2& network, const Frame& frame,
                                  const Target& target) {
  const cv::Size size(frame.image.width(), frame.image.height());
  const cv::Rect2f box = cv::Rect2f(ToPoint(target.box_px->min()), ToPoint(target.box_px->max())) &
                         cv::Rect2f({}, cv::Size2f(size));
  const Window window = Window::Around(box, kFoodMargin, size);
  const Grip grip = StillGrip(network, frame, window);
  Prompt prompt = {.box = cv::Rect2f(window.ToGrid(box.tl()), window.ToGrid(box.br()))};
  if (target.point_px) prompt.inside = {window.ToGrid(ToPoint(*target.point_px))};
  const Proposal thing = grip.view.Segment(prompt);
  if (Area(thing.region) == 0) return std::nullopt;
  return Sighting{grip.view, thing, grip.hands};
}

/// The largest clear reading of a click that stops short of the hand and of the window's edge.
std::optional<Sighting> FindAtPoint(const Grip& grip, cv::Point2f pixel, cv::Size size) {
  const Window& window = grip.view.window();
  std::vector<Proposal> readings = grip.view.ProposeAt({window.ToGrid(pixel)});
  std::erase_if(readings, [&](const Proposal& reading) {
    return reading.quality < 0.5F || Area(reading.region) == 0 ||
           window.Clips(reading.region, size) || RimShare(reading.region) > 0.2F ||
           ShareIn(reading.region, grip.hands.region) > 0.15F;
  });
  if (readings.empty()) return std::nullopt;
  const auto score = [](const Proposal& reading) {
    return Area(reading.region) * reading.quality * reading.stability;
  };
  return Sighting{grip.view, std::ranges::max(readings, {}, score), grip.hands};
}

}  // namespace

std::optional<Sighting> FindChosenThing(const nn::Sam2& network, const Frame& frame,
                                        const Target& target) {
  const cv::Size size(frame.image.width(), frame.image.height());
  CheckInside(target, size);
  if (target.box_px) return FindInBox(network, frame, target);

  // A click says nothing of size. The wide look knows what is whole, and the close one what is
  // small.
  const cv::Point2f pixel = ToPoint(*target.point_px);
  for (const float share : {1.0F, 0.4F}) {
    const float side = share * std::min(size.width, size.height);
    const Window window =
        Window::Around({pixel.x - side / 2, pixel.y - side / 2, side, side}, 0, size);
    if (const auto found = FindAtPoint(StillGrip(network, frame, window), pixel, size)) {
      return CloseUp(network, frame, *found);
    }
  }
  return std::nullopt;
}

}  // namespace foodtrack::segment
