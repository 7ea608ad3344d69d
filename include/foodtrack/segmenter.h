#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <optional>
#include <vector>

#include "foodtrack/export.h"
#include "foodtrack/frame.h"
#include "foodtrack/models.h"

namespace foodtrack {

/// What to measure, in pixels of the first upright frame. With neither, the thing held in the hand.
/// A point means the whole object under it; with a box, it says which object in the box.
struct Target {
  std::optional<Eigen::Vector2d> point_px;
  std::optional<Eigen::AlignedBox2d> box_px;
};

/// Labels pixels as food, hand or background. Immutable and thread-safe; a run holds one clip.
class FOODTRACK_EXPORT Segmenter {
 public:
  class FOODTRACK_EXPORT Run {
   public:
    virtual ~Run() = default;
    /// Takes upright frames in order of time, and gives each back once, in order, but perhaps from
    /// a later call. A frame comes back with a `mask` if the food is in sight. A mask that it
    /// already has is kept. Throws `ErrorCode::kBadInput` if the target lies outside the first
    /// frame, or if the frames differ in size.
    virtual std::vector<Frame> Push(Frame frame) = 0;
    /// The frames that are still held.
    virtual std::vector<Frame> Finish() = 0;
  };

  virtual ~Segmenter() = default;
  virtual std::unique_ptr<Run> Start(const Target& target) const = 0;
};

/// SAM 2.1 with its video memory. Loads the weights, downloading them on first use. The network
/// labels up to five frames a second as the food turns, preferring those that have `hands`; the
/// masks between are interpolated. While it seeks the food it holds up to 5 s or 400 MB of frames.
FOODTRACK_EXPORT std::shared_ptr<Segmenter> CreateSegmenter(const ModelOptions& models = {});

}  // namespace foodtrack
