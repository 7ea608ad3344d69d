#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "foodtrack/frame.h"

namespace foodtrack {

/// The depth and confidence folders of a Stray Scanner recording. Either may be absent.
class StrayDepth {
 public:
  explicit StrayDepth(std::filesystem::path recording);

  bool Has(std::int64_t frame) const;

  /// Nothing where the app skipped the file, or the sensor saw nothing. `camera` is the video's.
  std::optional<DepthMap> Read(std::int64_t frame, const Camera& camera);

 private:
  std::filesystem::path recording_;
  bool unit_checked_ = false;  ///< Once only: later a finger may rightly cover the sensor.
};

}  // namespace foodtrack
