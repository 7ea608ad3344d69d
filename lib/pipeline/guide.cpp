#include "pipeline/guide.h"

#include <fmt/format.h>

#include <utility>

#include "view/coverage.h"

namespace foodtrack {
namespace {

constexpr double kEnoughCoverage = 0.95;

}  // namespace

void Guide::SetInSight(bool is_in_sight, double time_s) {
  const std::scoped_lock lock(mutex_);
  if (is_in_sight == is_in_sight_) return;
  is_in_sight_ = is_in_sight;
  has_found_food_ = true;
  news_.push_back(
      fmt::format("{:.1f} s: the food is {} sight", time_s, is_in_sight ? "in" : "out of"));
}

void Guide::SetSights(std::vector<Eigen::Vector3d> sights) {
  const std::scoped_lock lock(mutex_);
  sights_ = std::move(sights);
}

bool Guide::has_found_food() const {
  const std::scoped_lock lock(mutex_);
  return has_found_food_;
}

Guidance Guide::Advise() const {
  const std::scoped_lock lock(mutex_);
  Guidance guidance{.coverage = Coverage(sights_)};
  if (guidance.coverage >= kEnoughCoverage) {
    guidance.hint = "Every side has been seen.";
  } else if (!is_in_sight_) {
    guidance.hint = "Hold the food in view, and turn it slowly.";
  } else if (sights_.empty()) {
    guidance.hint = "Turn the food slowly.";
  } else {
    guidance.hint = fmt::format("Turn the food to show its {}.", UnseenSide(sights_));
  }
  return guidance;
}

std::vector<std::string> Guide::TakeNews() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

}  // namespace foodtrack
