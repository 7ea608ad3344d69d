#pragma once

#include <Eigen/Core>
#include <mutex>
#include <string>
#include <vector>

#include "foodtrack/pipeline.h"

namespace foodtrack {

/// What the workers have seen of the food so far, kept for the caller's thread. Thread-safe.
class Guide {
 public:
  void SetInSight(bool is_in_sight, double time_s);
  /// As `PoseTracker::Run::Sights` gives them.
  void SetSights(std::vector<Eigen::Vector3d> sights);

  bool has_found_food() const;
  /// Leaves `frames_dropped` to the caller.
  Guidance Advise() const;
  /// What has happened since the last call, a line for each event.
  std::vector<std::string> TakeNews();

 private:
  mutable std::mutex mutex_;
  bool has_found_food_ = false;
  bool is_in_sight_ = false;
  std::vector<Eigen::Vector3d> sights_;
  std::vector<std::string> news_;
};

}  // namespace foodtrack
