#include "segment/follower.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/mat.h"
#include "segment/food_mask.h"
#include "segment/labels.h"

namespace foodtrack::segment {
namespace {

constexpr int kRecentMemories = 2;
constexpr float kMostTravel = 0.45F;  // In sizes of the food; flow is not trusted further.
// The network is spared until the food has turned by about 7 degrees. Flow cannot see a bare food
// turn, so time sets a limit too.
constexpr float kLeastTurn = 0.018F;
constexpr double kLongestCarryS = 0.55;
constexpr float kSlowestShrink = 0.92F;  // For each keyframe.
constexpr int kMostLooks = 3;            // For a food that runs out of its window.
// A mask that the network doubts, or of a food that is a blur, is good only for tracking.
constexpr float kLeastMeasurableQuality = 0.8F;
constexpr float kMostSharpTravel = 0.3F;  // From one frame to the next.
constexpr int kGripGapCells = 3;
constexpr int kLeastCells = 24;

// After the coarse network was in doubt, so many fine masks must be clear before it is tried again.
constexpr int kFineLooks = 2;

bool IsClear(const Proposal& food) { return food.quality > 0.92F; }

bool IsInSight(const Proposal& food) {
  return food.presence > 0 && food.quality > 0.5F && Area(food.region) >= kLeastCells;
}

/// The first reading, unless another offers much more. The network doubts that one if it runs out
/// of the window, so it deserves a wider look.
const Proposal& Whole(const std::vector<Proposal>& readings) {
  const auto whole = std::ranges::find_if(readings, [&](const Proposal& each) {
    return each.quality > 0.4F && Area(each.region) > 1.25 * Area(readings.front().region);
  });
  return whole == readings.end() ? readings.front() : *whole;
}

/// The same mask, but undecided about the rest of `whole`, which then carves nothing.
Proposal InDoubtOf(const Region& whole, Proposal food) {
  constexpr float kUndecided = -2;
  food.logits = food.logits.clone().setTo(kUndecided, whole & (food.logits < kUndecided));
  return food;
}

}  // namespace

Follower::Follower(const Network& network, const Sighting& sighting, Frame& frame)
    : network_(&network), memory_(sighting.view.Anchor(sighting.food)), hands_(sighting) {
  const auto& [view, food, hands] = sighting;
  frame.mask = Keep(frame, {view, food, hands_.Find(frame, view, food.region)});
}

std::optional<Mask> Follower::Step(const Frame& frame, bool is_keyframe) {
  step_travel_ = 0;
  if (last_) {
    const cv::Mat3b image = AsMat(frame.image);
    const Carried carried = Carry(*last_, image);
    last_.reset();
    if (!carried.food_box.empty()) {
      last_image_ = frame.image;
      last_ = {image, carried.labels, carried.food_box};
      box_ = carried.food_box;
      step_travel_ = carried.travel;
      travel_ += carried.travel;
      turn_ += carried.turn;
    }
  }
  if ((is_keyframe && HasNewView(frame)) || travel_ > kMostTravel) {
    travel_ = 0;
    turn_ = 0;
    if (const std::optional<Sighting> sighting = Find(frame)) {
      misses_ = 0;
      return Keep(frame, *sighting);
    }
    ++misses_;
    last_.reset();
  }
  if (!last_) return std::nullopt;
  return Mask{AsImage<LabelImage>(last_->labels), /*is_interpolated=*/true};
}

bool Follower::HasNewView(const Frame& frame) const {
  return !last_ || was_rough_ || turn_ > kLeastTurn ||
         std::abs(frame.time_s - last_sighting_->time_s) > kLongestCarryS;
}

std::optional<Sighting> Follower::Track(const cv::Mat3b& image, Detail detail) const {
  cv::Rect2f box = box_;
  for (int look = 0; look < kMostLooks; ++look) {
    const float longer = std::max(box.width, box.height);
    const float widening = misses_ > 0 || look > 0 ? 1.4F : 1;
    const float side = std::max(longer, size_px_) * (1 + 2 * kFoodMargin) * widening;
    const View view(*network_, image, Window::Around(box, (side / longer - 1) / 2, image.size()),
                    detail);
    const std::vector<Proposal> readings = view.Readings(memory_);
    const Proposal& food = readings.front();
    if (!IsInSight(food)) break;
    const Region& whole = Whole(readings).region;
    const Region& extent = look == 0 ? whole : food.region;
    if (!view.window().Clips(extent, image.size())) return Sighting{view, InDoubtOf(whole, food)};
    box = view.window().ToFrame(cv::boundingRect(extent));
  }
  return std::nullopt;
}

std::optional<Sighting> Follower::TrackWithEnoughDetail(const cv::Mat3b& image) {
  if (fine_looks_ == 0) {
    std::optional<Sighting> sighting = Track(image, Detail::kCoarse);
    if (sighting ? IsClear(sighting->food) : misses_ > 0) return sighting;
    fine_looks_ = kFineLooks;
  }
  std::optional<Sighting> sighting = Track(image, Detail::kFine);
  if (!sighting || IsClear(sighting->food)) --fine_looks_;
  return sighting;
}

Region Follower::Expected(const Window& window) const {
  return last_ ? Region(window.Cut(last_->labels == kFood, kGridSide) > 127) : EmptyGrid();
}

std::optional<Sighting> Follower::Find(const Frame& frame) {
  std::optional<Sighting> sighting = TrackWithEnoughDetail(AsMat(frame.image));
  if (!sighting) return std::nullopt;
  auto& [view, food, hands] = *sighting;
  hands = hands_.Find(frame, view, food.region);
  if (Overlap(Expected(view.window()), food.region) > 0.3F) return sighting;
  // When the food leaves, the network is drawn to anything like it, such as another on the table.
  const bool looks_alike = Palette(view.colours(), food.region).Similarity(colours_) > 0.5F;
  return looks_alike && (!is_held_ || Touch(food.region, hands.region, kGripGapCells))
             ? sighting
             : std::nullopt;
}

Motion Follower::MotionSinceLastSighting(const MotionPicture& picture,
                                         const Sighting& sighting) const {
  if (!last_sighting_) return {EmptyGrid(), EmptyGrid()};
  const Window& window = sighting.view.window();
  Motion motion = FindMotion(picture, last_sighting_->picture).Within(window);
  // Scenery that has just come out from behind the food or the hand would pass for moving.
  const Region uncovered =
      (window.Cut(last_sighting_->labels, kGridSide) > 0) & ~sighting.food.region;
  motion.moving &= ~Grown(uncovered, 1);
  return motion;
}

Mask Follower::Keep(const Frame& frame, const Sighting& sighting) {
  const auto& [view, tracked, hands] = sighting;
  const cv::Mat3b image = AsMat(frame.image);
  const MotionPicture picture(image);
  const FoodMask corrected =
      Correct(view, tracked,
              {hands.region, Expected(view.window()), MotionSinceLastSighting(picture, sighting)});
  const Proposal& food = corrected.mask;
  const cv::Mat1b labels = DrawLabels(image, view.window(), corrected, hands);

  // A correction can grow the food out of its window, which the next one will then fit.
  const bool is_clipped = view.window().Clips(food.region, image.size());
  if (corrected.is_redefined && !is_clipped) {
    memory_ = view.Anchor(food);
  } else {
    view.Remember(food, kRecentMemories, memory_);
  }
  colours_.Blend(Palette(view.colours(), food.region), 0.2F);
  is_held_ = Touch(food.region, hands.region, kGripGapCells);
  box_ = view.window().ToFrame(cv::boundingRect(food.region));
  size_px_ = std::max({box_.width, box_.height, kSlowestShrink * size_px_});
  last_sighting_ = {picture, labels, frame.time_s};
  last_image_ = frame.image;
  last_ = {image, labels, box_};
  was_rough_ = is_clipped || step_travel_ > kMostSharpTravel ||
               std::min(food.quality, food.stability) < kLeastMeasurableQuality;
  return {AsImage<LabelImage>(labels), /*is_interpolated=*/was_rough_};
}

}  // namespace foodtrack::segment
