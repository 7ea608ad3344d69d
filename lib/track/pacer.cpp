#include "track/pacer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace foodtrack {
namespace {

constexpr double kMinStepS = 0.045;
constexpr double kViewStepS = 0.2;
constexpr double kMaxHoldS = 0.6;

}  // namespace

std::vector<PacedFrame> Pacer::Push(const Frame& frame) {
  const bool is_exact = !frame.mask->is_interpolated;
  if (frame.time_s - (is_exact ? last_exact_s_ : last_s_) < kMinStepS) {
    ++skipped_;
    return {};
  }
  last_s_ = frame.time_s;
  if (is_exact) last_exact_s_ = frame.time_s;
  held_.push_back({.frame = frame, .frames = 1 + std::exchange(skipped_, 0)});
  if (is_exact || frame.time_s - held_.front().frame.time_s > kMaxHoldS) return Finish();
  return {};
}

std::vector<PacedFrame> Pacer::Finish() {
  constexpr double kWorthOfHandsS = 0.07;
  if (held_.empty()) return {};
  const double start_s = std::max(last_due_s_, held_.front().frame.time_s - kViewStepS);
  last_due_s_ = held_.back().frame.time_s;
  const int steps =
      std::min<double>(std::round((last_due_s_ - start_s) / kViewStepS), held_.size());
  for (int step = 1; step < steps; ++step) {
    const double wanted_s = std::lerp(start_s, last_due_s_, static_cast<double>(step) / steps);
    std::ranges::min_element(held_, {}, [&](const PacedFrame& each) {
      return std::abs(each.frame.time_s - wanted_s) - (each.frame.hands ? kWorthOfHandsS : 0);
    })->is_due = true;
  }
  held_.back().is_due = true;
  return std::exchange(held_, {});
}

}  // namespace foodtrack
