#pragma once

#include <limits>

namespace foodtrack {

/// Chooses the frames that a live run keeps. While the stages are behind it keeps only as many as
/// the tracker needs, evenly spaced, since a gap of half a second loses the food.
class Thinner {
 public:
  /// Takes every frame's time, in order. `backlog_s` is how much of the recording waits for the
  /// stages, and `fullness` is the share of the room for new frames that is taken.
  bool Keeps(double time_s, double backlog_s, double fullness) {
    const double next_s = time_s + (time_s - last_s_);
    last_s_ = time_s;
    // Large frames fill the room early, so its second half is saved for those that are needed.
    const bool is_behind = backlog_s >= kMostBacklogS || fullness >= 0.5;
    const bool is_needed = next_s - last_kept_s_ > kLongestGapS;
    if (fullness >= 1 || (is_behind && !is_needed)) return false;
    last_kept_s_ = time_s;
    return true;
  }

 private:
  static constexpr double kMostBacklogS = 1.5;
  static constexpr double kLongestGapS = 0.3;

  double last_s_ = -std::numeric_limits<double>::infinity();
  double last_kept_s_ = -std::numeric_limits<double>::infinity();
};

}  // namespace foodtrack
