#include "segment/hand_follower.h"

#include <algorithm>
#include <vector>

namespace foodtrack::segment {
namespace {

constexpr int kMostClicks = 4;
constexpr int kNearFoodCells = 12;

}  // namespace

HandFollower::HandFollower(const Sighting& start) {
  if (!start.hands.mask) return;
  memory_ = start.view.Anchor(*start.hands.mask);
  Learn(start.view, start.food.region, start.hands.region, start.hands.region);
}

HandMask HandFollower::Find(const Frame& frame, const View& view, const Region& food) {
  HandMask hands;
  if (memory_) {
    const Proposal recalled = view.Track(*memory_);
    if (recalled.presence > 0) hands.Add(recalled);
  }
  Region bones = EmptyGrid();
  Region flesh = EmptyGrid();
  for (const Skeleton& skeleton : Skeletons(frame, view.window())) {
    bones |= skeleton.bones;
    flesh |= skeleton.flesh;
    // Joints show a hand that the memory has largely missed.
    const Region beside_food = skeleton.flesh & Grown(food, kNearFoodCells) & ~food;
    if (Area(beside_food & ~Grown(hands.region, 2)) <= 0.4 * Area(beside_food)) continue;
    if (const std::optional<Proposal> hand = SegmentHand(view, skeleton)) hands.Add(*hand);
  }
  AddMissed(view, food, bones, hands);
  const Region skin = skin_.Claims(view.colours(), scene_, 2);
  hands.suspected = Grown(Shrunk(skin & flesh & ~Grown(hands.region, 1) & ~food, 1), 2);
  if (!hands.mask) return hands;

  // What is remembered as hand must not be food, or the two would soon be one object.
  Proposal remembered = *hands.mask;
  remembered.logits = remembered.logits.clone().setTo(-10, Shrunk(food, 1));
  if (memory_) {
    view.Remember(remembered, /*capacity=*/1, *memory_);
  } else {
    memory_ = view.Anchor(remembered);
  }
  // Skin is learned only where joints confirm it, so that a mistake cannot feed on itself.
  Learn(view, food, hands.region & Grown(bones, 4), hands.region | flesh);
  return hands;
}

void HandFollower::AddMissed(const View& view, const Region& food, const Region& bones,
                             HandMask& hands) const {
  const Region likely = skin_.Claims(view.colours(), scene_, 2);
  const Region possible = skin_.Claims(view.colours(), scene_, 0.5F);
  Region open = (likely | (possible & Grown(bones, 2))) & Grown(food, kNearFoodCells) & ~food;
  for (int i = 0; i < kMostClicks; ++i) {
    open &= ~Grown(hands.region, 1);
    const std::vector<cv::Point> click = SpreadPoints(open, 1, 1.5F);
    if (click.empty()) return;
    std::optional<Proposal> best;
    float best_score = 0;
    for (const Proposal& reading : view.ProposeAt(click)) {
      const Region added = reading.region & ~hands.region;
      const float score = Area(added & likely) * reading.quality;
      if (reading.quality > 0.4F && ShareIn(reading.region, food) < 0.2F &&
          ShareIn(added, possible) > 0.7F && score > best_score) {
        best_score = score;
        best = reading;
      }
    }
    if (best) hands.Add(*best);
    Region clicked = EmptyGrid();
    clicked(click.front()) = 255;
    open &= ~Grown(clicked, 5);
  }
}

void HandFollower::Learn(const View& view, const Region& food, const Region& skin,
                         const Region& hands) {
  constexpr float kRate = 0.15F;
  constexpr int kLeastCells = 40;
  const Region sure_skin = Shrunk(skin & ~food, 1);
  const Region sure_scene = ~Grown(hands | food, 2);
  if (Area(sure_skin) >= kLeastCells) skin_.Blend(Palette(view.colours(), sure_skin), kRate);
  if (Area(sure_scene) >= kLeastCells) scene_.Blend(Palette(view.colours(), sure_scene), kRate);
}

}  // namespace foodtrack::segment
