#pragma once

#include <memory>
#include <vector>

#include "foodtrack/export.h"
#include "foodtrack/frame.h"

namespace foodtrack {

/// Sharpens the food's crop before tracking. The pipeline has none unless it is given one.
/// Immutable and thread-safe; a run holds one clip.
class FOODTRACK_EXPORT SuperResolver {
 public:
  class FOODTRACK_EXPORT Run {
   public:
    virtual ~Run() = default;
    /// Gives each frame back once, in order, but perhaps from a later call, with its camera, mask
    /// and hands rescaled to the new image. `WithImage` does that.
    virtual std::vector<Frame> Push(Frame frame) = 0;
    /// The frames that are still held.
    virtual std::vector<Frame> Finish() = 0;
  };

  virtual ~SuperResolver() = default;
  virtual std::unique_ptr<Run> Start() const = 0;
};

/// The frame with another rendition of its picture, and all else rescaled to that size.
FOODTRACK_EXPORT Frame WithImage(const Frame& frame, RgbImage image);

}  // namespace foodtrack
