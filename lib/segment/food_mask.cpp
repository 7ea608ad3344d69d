#include "segment/food_mask.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "segment/palette.h"

namespace foodtrack::segment {
namespace {

constexpr float kRejectedLogit = -8;  // Above it, the network has not made up its mind.
constexpr float kLeastQuality = 0.88F;

/// Each correction starts from a suspicion, and asks the network for a second opinion without its
/// memory.
class Corrector {
 public:
  Corrector(const View& view, const Proposal& tracked, const Clues& clues)
      : view_(view),
        hands_(clues.hands),
        expected_(clues.expected),
        motion_(clues.motion),
        food_{tracked, EmptyGrid()} {}

  FoodMask Run() {
    DropStrays();
    DropScenery();
    AddFace();
    AddParts();
    OpenHoles();
    return food_;
  }

 private:
  const Region& region() const { return food_.mask.region; }
  const cv::Mat1f& logits() const { return food_.mask.logits; }
  bool Moves(const Region& part) const { return motion_.Of(part) > 0.5F; }
  bool IsStill(const Region& part) const {
    return ShareIn(part, motion_.still) > std::max(0.3F, 2 * ShareIn(part, motion_.moving));
  }
  Palette PaletteOf(const Region& part) const { return {view_.colours(), part}; }

  void Replace(const Region& where, const cv::Mat& new_logits) {
    cv::Mat1f merged = logits().clone();
    new_logits.copyTo(merged, where);
    food_.mask.logits = merged;
    food_.mask.region = Region(merged > 0);
  }

  /// A piece apart from the largest stays if the network is sure of it and a hand lies between.
  void DropStrays() {
    const std::vector<Region> pieces = Pieces(region());
    const Region main =
        std::ranges::max(pieces, {}, [](const Region& piece) { return Area(piece); });
    const std::vector<Region> groups = Pieces(Grown(region() | hands_, 2));
    const Region connected =
        *std::ranges::find_if(groups, [&](const Region& group) { return Area(group & main) > 0; });
    const Region kept = main | (connected & (logits() > 2));
    for (const Region& piece : pieces) {
      if (Area(piece & kept) > 0) continue;
      Replace(piece, -logits());
      food_.doubtful |= piece;
    }
  }

  /// Something that lay behind the food stays still when the food moves on. So does the pivot of a
  /// turn, so only a small part that sticks out from the food, away from the hand, is in question.
  void DropScenery() {
    const Region body = Opened(region(), std::max(2, cvRound(0.6 * Depth(region()))));
    if (motion_.Of(body) < 0.6F) return;
    Region suspects = EmptyGrid();
    for (const Region& limb : Pieces(Opened(region() & ~Grown(body, 1), 1))) {
      if (IsStill(limb) && !Touch(limb, hands_, 2) && Area(limb) < 0.2 * Area(region())) {
        suspects |= limb;
      }
    }
    if (Area(suspects) == 0) return;
    const Proposal fresh =
        view_.Segment(PromptFor(region() & ~Grown(suspects, 2), hands_ | suspects));
    if (fresh.quality < kLeastQuality || ShareIn(suspects, fresh.region) > 0.3F) return;
    Replace(Grown(suspects, 3), cv::min(logits(), fresh.logits));
    food_.doubtful |= suspects;
    food_.is_redefined = true;
  }

  /// A tin first seen from above is remembered as its lid. Its side, once it turns into view, has
  /// new colours; but it moves too, and makes one compact shape with the lid.
  void AddFace() {
    const Region open = Opened(Closed(motion_.moving, 4) & ~region() & ~Grown(hands_, 1), 3);
    for (const Region& piece : Pieces(open)) {
      if (Area(piece) < 0.2 * Area(region()) || !Touch(piece, region(), 3)) continue;
      Prompt prompt = PromptFor(region() | piece, hands_);
      std::ranges::copy(SpreadPoints(region(), 1, 1), std::back_inserter(prompt.inside));
      const Proposal fresh = view_.Segment(prompt);
      const Region added = Opened(fresh.region & ~region(), 2);
      if (ShareIn(region(), fresh.region) < 0.9F || Area(added) < 0.2 * Area(region()) ||
          !Moves(added) || ShareIn(added, hands_) > 0.1F ||
          ShareIn(Hull(fresh.region), fresh.region | hands_) < 0.92F) {
        continue;
      }
      food_.doubtful |= added;
      if (fresh.quality < 0.92F || fresh.stability < 0.8F) continue;
      Replace(~hands_, cv::max(logits(), fresh.logits));
      food_.is_redefined = true;
      return;
    }
  }

  /// Moving patches beside the food or beyond a finger whose colours only the food has, or whose
  /// colours it shares and that the network does not reject.
  Region SuspectParts() const {
    const Region taken = region() | Grown(hands_, 1);
    const Palette own = PaletteOf(region());
    const Palette scene = PaletteOf(~taken);
    const Region alike = own.Claims(view_.colours(), scene, 3) |
                         (own.Claims(view_.colours(), scene, 0.15F) & (logits() > kRejectedLogit));
    Region suspects = EmptyGrid();
    for (const Region& piece : Pieces(Opened(Closed(alike, 1) & ~taken, 1))) {
      if (Touch(piece, taken, 1) && Moves(piece)) suspects |= piece;
    }
    return suspects;
  }

  /// The memory may know only one slice of a sandwich, or one end of a banana, and may drop
  /// the face of a bite from one frame to the next.
  void AddParts() {
    const Region vanished = Opened(expected_ & ~region() & ~hands_, 3);
    const Region suspects = SuspectParts() | vanished;
    food_.doubtful |= Grown(suspects, 1);
    const Region likely = Opened(suspects & (logits() > kRejectedLogit), 1);
    if (Area(likely) < 0.005 * Area(region())) return;
    Prompt prompt = PromptFor(region(), hands_);
    prompt.box = cv::boundingRect(region() | likely);
    std::ranges::copy(SpreadPoints(likely, 2, 1), std::back_inserter(prompt.inside));
    const Proposal fresh = view_.Segment(prompt);
    if (fresh.quality < 0.93F || ShareIn(region(), fresh.region) < 0.95F) return;
    for (const Region& added : Pieces(Opened(fresh.region & ~region() & ~hands_, 1))) {
      const bool is_confirmed = ShareIn(added, expected_) > 0.8F || Moves(added);
      if (ShareIn(added, Grown(likely, 1)) < 0.4F || !is_confirmed) continue;
      Replace(Grown(added, 3) & ~hands_, cv::max(logits(), fresh.logits));
    }
  }

  /// Patches within the food that have the colours of its surroundings, and of which the network
  /// is less sure than of the rest.
  Region SuspectHoles() const {
    const Palette own = PaletteOf(region());
    const Region foreign = PaletteOf(hands_ & ~region()).Claims(view_.colours(), own, 3) |
                           PaletteOf(~(hands_ | region())).Claims(view_.colours(), own, 3);
    const Region interior = Shrunk(region(), 3);
    const Region weak = logits() < 0.85 * cv::mean(logits(), interior)[0];
    return Opened(Closed(foreign & weak, 1) & interior, 1);
  }

  /// The prompt does not point at the hole, since the network cuts one wherever it is told to.
  void OpenHoles() {
    const Region suspects = SuspectHoles();
    if (Area(suspects) == 0) return;
    const Region around = Grown(suspects, 4) & Shrunk(region(), 2);
    const Proposal fresh = view_.Segment(PromptFor(region() & ~around, hands_));
    if (fresh.quality < kLeastQuality || Overlap(fresh.region | around, region()) < 0.9F) return;
    Replace(around, cv::min(logits(), fresh.logits));
  }

  const View& view_;
  const Region& hands_;
  const Region& expected_;
  const Motion& motion_;
  FoodMask food_;
};

}  // namespace

FoodMask Correct(const View& view, const Proposal& tracked, const Clues& clues) {
  return Corrector(view, tracked, clues).Run();
}

}  // namespace foodtrack::segment
