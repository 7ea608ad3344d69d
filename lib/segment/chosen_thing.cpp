#include "segment/chosen_thing.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/fail.h"
#include "segment/grip.h"

namespace foodtrack::segment {
namespace {

cv::Point2f ToPoint(const Eigen::Vector2d& pixel) { return cv::Point2d(pixel.x(), pixel.y()); }

/// One frame shows no motion.
Grip StillGrip(const Network& network, const Frame& frame, const Window& window) {
  const Region nothing = Region::zeros(frame.image.height(), frame.image.width());
  return {network, frame, window, {nothing, nothing}};
}

std::optional<Sighting> FindInBox(const Network& network, const Frame& frame,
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

/// The network doubts the reading of a click that spans several parts, but not a box around it. So
/// every reading is asked for again by its box, and the largest that comes back clear wins.
std::optional<Sighting> FindAtPoint(const Grip& grip, cv::Point2f pixel, cv::Size size) {
  const Window& window = grip.view.window();
  const cv::Point click = window.ToGrid(pixel);
  std::optional<Sighting> best;
  for (const Proposal& reading : grip.view.ProposeAt({click})) {
    const Region extent = Opened(reading.region & ~grip.hands.region, 1);
    if (Area(extent) == 0 || reading.stability < 0.6F) continue;
    Prompt prompt = PromptFor(extent, grip.hands.region);
    prompt.inside.push_back(click);
    const Proposal thing = grip.view.Segment(prompt);
    const bool is_sound = thing.quality > 0.75F && reading.quality > 0.25F &&
                          !window.Clips(thing.region, size) && RimShare(thing.region) < 0.2F &&
                          ShareIn(thing.region, grip.hands.region) < 0.15F;
    if (is_sound && Area(thing.region) > (best ? Area(best->food.region) : 0)) {
      best = {grip.view, thing, grip.hands};
    }
  }
  return best;
}

}  // namespace

void CheckTarget(const Target& target, cv::Size size) {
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

std::optional<Sighting> FindChosenThing(const Network& network, const Frame& frame,
                                        const Target& target) {
  const cv::Size size(frame.image.width(), frame.image.height());
  if (target.box_px) return FindInBox(network, frame, target);

  // A click says nothing of size, so a small thing may show only in a closer look.
  const cv::Point2f pixel = ToPoint(*target.point_px);
  for (const float share : {1.0F, 0.4F}) {
    const float side = share * std::max(size.width, size.height);
    const Window window =
        Window::Around({pixel.x - side / 2, pixel.y - side / 2, side, side}, 0, size);
    if (const auto found = FindAtPoint(StillGrip(network, frame, window), pixel, size)) {
      return CloseUp(network, frame, *found);
    }
  }
  return std::nullopt;
}

}  // namespace foodtrack::segment
