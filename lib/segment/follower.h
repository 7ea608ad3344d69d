#pragma once

#include <optional>

#include "foodtrack/frame.h"
#include "segment/carry.h"
#include "segment/hand_follower.h"
#include "segment/palette.h"
#include "segment/sighting.h"

namespace foodtrack::segment {

/// Follows the food from a sighting through neighbouring frames, forward or backward in time. A
/// copy goes its own way.
class Follower {
 public:
  /// Gives `frame`, in which the food was sighted, its mask.
  Follower(const Network& network, const Sighting& sighting, Frame& frame);

  /// The mask of the next frame: by the network for a keyframe that shows something new or after
  /// fast motion, otherwise by flow. Nothing while the food is out of sight.
  std::optional<Mask> Step(const Frame& frame, bool is_keyframe);

  /// How many keyframes in a row have not shown the food.
  int misses() const { return misses_; }
  const ObjectMemory& memory() const { return memory_; }

 private:
  struct PastSighting {
    MotionPicture picture;
    cv::Mat1b labels;
    double time_s = 0;
  };

  bool HasNewView(const Frame& frame) const;

  /// Where the network's memory puts the food, in a window that shows all of it.
  std::optional<Sighting> Track(const cv::Mat3b& image, Detail detail) const;
  std::optional<Sighting> TrackWithEnoughDetail(const cv::Mat3b& image);
  /// Where flow has carried the food.
  Region Expected(const Window& window) const;
  /// The tracked food with its hands, if it is the food and not a likeness.
  std::optional<Sighting> Find(const Frame& frame);
  Motion MotionSinceLastSighting(const MotionPicture& picture, const Sighting& sighting) const;
  Mask Keep(const Frame& frame, const Sighting& sighting);

  const Network* network_;
  ObjectMemory memory_;
  HandFollower hands_;
  Palette colours_;
  std::optional<PastSighting> last_sighting_;
  RgbImage last_image_;  ///< Keeps the pixels of `last_` alive.
  std::optional<LabelledImage> last_;
  cv::Rect2f box_;     ///< Where the food was last seen.
  float size_px_ = 0;  ///< Its longer side, which shrinks only slowly, since a hand may hide it.
  float travel_ = 0;   ///< Since the network last ran.
  float turn_ = 0;     ///< Likewise.
  float step_travel_ = 0;  ///< Since the frame before.
  bool is_held_ = false;
  bool was_rough_ = false;  ///< The network's last mask.
  int misses_ = 0;
  int fine_looks_ = 0;  ///< Still to come.
};

}  // namespace foodtrack::segment
