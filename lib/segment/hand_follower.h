#pragma once

#include <optional>

#include "foodtrack/frame.h"
#include "segment/hand_mask.h"
#include "segment/palette.h"
#include "segment/sighting.h"

namespace foodtrack::segment {

/// Finds both hands around the food, keyframe after keyframe. The network's memory carries what it
/// has seen; joints and the colour of this skin bring in what is new, such as the other hand.
class HandFollower {
 public:
  explicit HandFollower(const Sighting& start);

  HandMask Find(const Frame& frame, const View& view, const Region& food);

 private:
  /// Clicks on skin beside the food that `hands` lacks, and adds what the network finds there.
  void AddMissed(const View& view, const Region& food, const Region& bones, HandMask& hands) const;
  void Learn(const View& view, const Region& food, const Region& skin, const Region& hands);

  std::optional<ObjectMemory> memory_;
  Palette skin_;
  Palette scene_;
};

}  // namespace foodtrack::segment
