#pragma once

#include <memory>
#include <vector>

#include "foodtrack/export.h"
#include "foodtrack/frame.h"
#include "foodtrack/models.h"

namespace foodtrack {

/// Finds the joints of hands. Immutable and thread-safe; a run follows them through one clip.
class FOODTRACK_EXPORT HandDetector {
 public:
  class FOODTRACK_EXPORT Run {
   public:
    virtual ~Run() = default;
    /// Takes upright frames in order of time; any may be skipped.
    virtual std::vector<Hand> Push(const Frame& frame) = 0;
  };

  virtual ~HandDetector() = default;
  virtual std::unique_ptr<Run> Start() const = 0;
};

/// MediaPipe's palm detector and landmark network, for up to two hands.
FOODTRACK_EXPORT std::shared_ptr<HandDetector> CreateHandDetector(const ModelOptions& models = {});

}  // namespace foodtrack
