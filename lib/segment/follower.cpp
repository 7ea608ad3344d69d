#include "segment/follower.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/mat.h"
#include "segment/labels.h"

namespace foodtrack::segment {
namespace {

constexpr int kRecentMemories = 2;
constexpr float kMostTravel = 0.45F;     // In sizes of the food; flow is not trusted further.
constexpr float kSlowestShrink = 0.92F;  // For each keyframe.
constexpr int kMostSecondLooks = 2;
constexpr int kLeastCells = 24;

/// Without the pieces that the network doubts, or that no hand connects to the largest one.
cv::Mat1f WithoutStrays(const Proposal& food, const Region& hands) {
  const std::vector<Region> pieces = Pieces(food.region);
  const Region main = std::ranges::max(pieces, {}, [](const Region& piece) { return Area(piece); });
  Region connected;
  for (const Region& group : Pieces(Grown(food.region | hands, 2))) {
    if (Area(group & main) > 0) connected = group;
  }
  cv::Mat1f logits = food.logits.clone();
  const Region sure = food.logits > 2;
  for (const Region& piece : pieces) {
    if (Area(piece & main) == 0 && Area(piece & connected & sure) == 0) logits.setTo(-1, piece);
  }
  return logits;
}

}  // namespace

Follower::Follower(const nn::Sam2& network, const Sighting& sighting, Frame& frame)
    : network_(&network), memory_(sighting.view.Anchor(sighting.food)), hands_(sighting) {
  frame.mask = Keep(frame, {sighting.view, sighting.food});
}

std::optional<Mask> Follower::Step(const Frame& frame, bool is_keyframe) {
  if (last_) {
    const cv::Mat3b image = AsMat(frame.image);
    const Carried carried = Carry(*last_, image);
    last_.reset();
    if (!carried.food_box.empty()) {
      last_image_ = frame.image;
      last_ = {image, carried.labels, carried.food_box};
      box_ = carried.food_box;
      travel_ += carried.travel;
    }
  }
  if (is_keyframe || travel_ > kMostTravel) return Segment(frame);
  if (!last_) return std::nullopt;
  return Mask{AsImage<LabelImage>(last_->labels), /*is_interpolated=*/true};
}

Follower::Look Follower::LookAround(const cv::Mat3b& image, const cv::Rect2f& box) const {
  const float longer = std::max(box.width, box.height);
  const float side = std::max(longer, size_px_) * (1 + 2 * kFoodMargin) * (misses_ > 0 ? 1.5F : 1);
  const View view(*network_, image, Window::Around(box, (side / longer - 1) / 2, image.size()));
  return {view, view.Track(memory_)};
}

bool Follower::IsTheFood(const Look& look) const {
  const Proposal& food = look.food;
  return food.presence > 0 && food.quality > 0.4F && Area(food.region) >= kLeastCells;
}

std::optional<Mask> Follower::Segment(const Frame& frame) {
  const cv::Mat3b image = AsMat(frame.image);
  Look look = LookAround(image, box_);
  const auto is_clipped = [&] { return look.view.window().Clips(look.food.region, image.size()); };
  for (int i = 0; i < kMostSecondLooks && IsTheFood(look) && is_clipped(); ++i) {
    const cv::Rect2f seen = look.view.window().ToFrame(cv::boundingRect(look.food.region));
    look = LookAround(image, seen);
  }
  travel_ = 0;
  if (!IsTheFood(look) || is_clipped()) {
    ++misses_;
    last_.reset();
    return std::nullopt;
  }
  misses_ = 0;
  look.view.Remember(look.food, kRecentMemories, memory_);
  return Keep(frame, look);
}

std::optional<Mask> Follower::Keep(const Frame& frame, const Look& look) {
  const auto& [view, food] = look;
  const cv::Mat3b image = AsMat(frame.image);
  const HandMask hands = hands_.Find(frame, view, food.region);
  const cv::Mat1f logits = WithoutStrays(food, hands.region);
  const cv::Mat1b labels = DrawLabels(image, view.window(), logits, hands);
  box_ = view.window().ToFrame(cv::boundingRect(logits > 0));
  size_px_ = std::max({box_.width, box_.height, kSlowestShrink * size_px_});
  colours_.Blend(Palette(view.colours(), food.region), 0.2F);
  last_image_ = frame.image;
  last_ = {image, labels, box_};
  return Mask{AsImage<LabelImage>(labels)};
}

}  // namespace foodtrack::segment
