#pragma once

#include <limits>
#include <vector>

#include "foodtrack/frame.h"

namespace foodtrack {

struct PacedFrame {
  Frame frame;
  bool is_due = false;  ///< It may become a view: its mask is exact, or none that is lies near.
  int frames = 1;       ///< How many it stands for.
};

/// Evens out the rates of frames and of exact masks: about 15 frames a second come through, and
/// about 5 of them are due. It holds frames until the next exact mask, for up to 0.6 s.
class Pacer {
 public:
  /// Takes masked frames in order of time.
  std::vector<PacedFrame> Push(const Frame& frame);
  /// The frames that are still held.
  std::vector<PacedFrame> Finish();

 private:
  static constexpr double kNever = -std::numeric_limits<double>::infinity();

  std::vector<PacedFrame> held_;
  double last_s_ = kNever;
  double last_exact_s_ = kNever;
  double last_due_s_ = kNever;
  int skipped_ = 0;
};

}  // namespace foodtrack
