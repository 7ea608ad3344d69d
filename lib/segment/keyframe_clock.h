#pragma once

#include <limits>

#include "foodtrack/frame.h"

namespace foodtrack::segment {

/// Offers the network about five frames a second: those in which hands were looked for, while
/// there are such frames.
class KeyframeClock {
 public:
  /// Takes every frame, in order of time.
  bool IsKeyframe(const Frame& frame) {
    if (frame.hands) last_hands_s_ = frame.time_s;
    const bool waits_for_hands = !frame.hands && frame.time_s - last_hands_s_ < kLongestWaitS;
    if (waits_for_hands || frame.time_s - last_keyframe_s_ < kShortestIntervalS) return false;
    last_keyframe_s_ = frame.time_s;
    return true;
  }

 private:
  static constexpr double kShortestIntervalS = 0.18;
  static constexpr double kLongestWaitS = 0.35;

  double last_keyframe_s_ = -std::numeric_limits<double>::infinity();
  double last_hands_s_ = -std::numeric_limits<double>::infinity();
};

}  // namespace foodtrack::segment
