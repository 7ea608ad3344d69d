#include "segment/held_thing.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "core/mat.h"
#include "segment/grip.h"

namespace foodtrack::segment {
namespace {

/// Masks of whatever moves near the fingers, the best first.
std::vector<Proposal> ProposeParts(const Grip& grip) {
  constexpr int kClicks = 6;
  const Region open = Closed(grip.motion.moving, 6) & ~Grown(grip.hands.region, 1) & ~grip.forearm;
  const Region near = Grown(grip.reach, 5);
  std::vector<cv::Point> clicks = SpreadPoints(open & near, kClicks, 1.5F);
  std::ranges::copy(SpreadPoints(open & ~near & Grown(grip.reach, 24), kClicks, 1.5F),
                    std::back_inserter(clicks));
  std::vector<Proposal> parts = grip.view.ProposeAt(clicks);
  const auto is_unfit = [&](const Proposal& part) { return !grip.CouldHold(part); };
  std::erase_if(parts, is_unfit);

  // A click on a printed box or a layered food may never give the whole, but a box around it does.
  Region all_parts = EmptyGrid();
  for (const Proposal& part : parts) all_parts |= part.region;
  for (const Region& extent : {Closed(all_parts, 3), Opened(open, 2)}) {
    for (const Region& piece : Pieces(extent)) {
      if (grip.IsInFingers(piece))
        parts.push_back(grip.view.Segment(PromptFor(piece, grip.hands.region)));
    }
  }
  std::erase_if(parts, is_unfit);
  std::ranges::stable_sort(parts, std::greater{},
                           [&](const Proposal& part) { return grip.Score(part); });
  return parts;
}

Palette SceneAround(const Region& region, const Grip& grip) {
  return {grip.view.colours(), Grown(region, 12) & ~Grown(region | grip.hands.region, 1)};
}

/// A gap between fingers, or their shadow, moves with them but has the colours of the scene.
bool LooksLikeScene(const Region& region, const Grip& grip) {
  return Palette(grip.view.colours(), region).Similarity(SceneAround(region, grip)) > 0.75F;
}

/// Whether `added` shows by itself that it is more of the thing, and not the scene seen past it.
bool Extends(const Region& whole, const Region& added, const Grip& grip) {
  if (!grip.IsInFingers(added) && !Touch(added, whole, 4)) return false;
  if (!grip.Moves(added & ~Grown(whole, 2))) return false;
  const cv::Mat3b& colours = grip.view.colours();
  const Region scenic =
      SceneAround(whole | added, grip).Claims(colours, Palette(colours, whole), 1);
  return ShareIn(Shrunk(added, 1), scenic) < 0.7F;
}

/// Joins other parts to `whole` for as long as the network sees one object in them: the filling of
/// a sandwich, or the end of a handle that shows beyond the fist.
Proposal Assemble(Proposal whole, const std::vector<Proposal>& parts, const Grip& grip) {
  Region tried = whole.region.clone();
  for (const Proposal& part : parts) {
    const Region added = part.region & ~whole.region;
    if (ShareIn(part.region, Grown(tried, 1)) > 0.9F || !Extends(whole.region, added, grip))
      continue;
    tried |= part.region;
    Prompt prompt = PromptFor(whole.region | added, grip.hands.region);
    std::ranges::copy(SpreadPoints(added, 1, 0), std::back_inserter(prompt.inside));
    const Proposal joined = grip.view.Segment(prompt);
    if (grip.CouldHold(joined) && joined.quality > whole.quality - 0.1F &&
        ShareIn(whole.region | added, joined.region) > 0.85F) {
      whole = joined;
    }
  }
  return whole;
}

std::optional<Proposal> FindInGrip(const Grip& grip) {
  if (!grip.hands.mask) return std::nullopt;
  const std::vector<Proposal> parts = ProposeParts(grip);
  const auto best = std::ranges::find_if(parts, [&](const Proposal& part) {
    return part.quality > 0.75F && grip.IsInFingers(part.region) &&
           !LooksLikeScene(part.region, grip);
  });
  if (best == parts.end()) return std::nullopt;
  Proposal whole = Assemble(*best, parts, grip);
  // Anything smaller is a ring, a nail or a crease.
  if (Area(whole.region) < 0.05 * Area(grip.hands.region & ~grip.forearm)) return std::nullopt;
  return whole;
}

/// A label on a box is surrounded by more that moves with it.
bool MayBePart(const HeldThing& thing) {
  const Region& region = thing.mask.region;
  const Region around = Grown(region, 8) & ~Grown(region | thing.grip.hands.region, 3);
  return thing.grip.motion.Of(around) > 0.6F;
}

/// The network sees the parts of a thing that fills its window, and the whole of a smaller one.
HeldThing FromFurtherBack(const Network& network, const Frame& frame, const Motion& motion,
                          const HeldThing& part) {
  const Window& near = part.grip.view.window();
  const Grip grip(network, frame, Window::Around(near.rect, 0.4F, motion.moving.size()), motion);
  const Window& far = grip.view.window();
  const std::optional<Proposal> whole = FindInGrip(grip);
  const Region known = far.Import(part.mask.region, near);
  const bool is_more = whole && ShareIn(known, Grown(whole->region, 1)) > 0.8F &&
                       Area(whole->region) > 1.2 * Area(known);
  return is_more ? HeldThing{grip, *whole} : part;
}

/// Where to look, the likeliest first.
std::vector<Window> SearchWindows(const Frame& frame, const Region& moving) {
  const std::vector<Hand> hands = frame.hands.value_or(std::vector<Hand>());
  std::vector<Window> windows;
  if (!hands.empty()) {
    cv::Rect2f grips;
    for (const Hand& hand : hands) grips |= GripBox(hand);
    windows.push_back(Window::Around(grips, 0.05F, moving.size()));
  }
  // The holding hand may be one without joints. Little of it may move, so look well around that.
  const cv::Rect box = cv::boundingRect(moving);
  const float least_side = 0.8F * std::min(moving.cols, moving.rows);
  const float margin = std::max(0.1F, (least_side / std::max(box.width, box.height) - 1) / 2);
  const Window wide = Window::Around(box, margin, moving.size());
  const bool is_new =
      windows.empty() || (wide.rect & windows[0].rect).area() < 0.7 * wide.rect.area();
  if (hands.size() < 2 && is_new) windows.push_back(wide);
  return windows;
}

}  // namespace

std::optional<HeldThing> FindHeldThing(const Network& network, const Frame& frame,
                                       const Frame& earlier) {
  const Motion motion =
      FindMotion(MotionPicture(AsMat(frame.image)), MotionPicture(AsMat(earlier.image)));
  if (Area(motion.moving) < 0.003 * motion.moving.total()) return std::nullopt;
  for (const Window& window : SearchWindows(frame, motion.moving)) {
    const Grip grip(network, frame, window, motion);
    const std::optional<Proposal> thing = FindInGrip(grip);
    if (!thing) continue;
    const HeldThing held{grip, *thing};
    return MayBePart(held) ? FromFurtherBack(network, frame, motion, held) : held;
  }
  return std::nullopt;
}

}  // namespace foodtrack::segment
