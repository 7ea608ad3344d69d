#pragma once

#include <deque>
#include <memory>
#include <opencv2/core.hpp>
#include <optional>
#include <vector>

#include "foodtrack/models.h"
#include "segment/region.h"
#include "segment/window.h"

namespace foodtrack::nn {
class Sam2;
struct Sam2Features;
struct Sam2Masks;
struct Sam2Memory;
}  // namespace foodtrack::nn

// SAM 2 in OpenCV's terms, so that only one file of this folder includes libtorch.
namespace foodtrack::segment {

/// The size of the network's input: 256 pixels, or 384 at over twice the cost. A memory made at one
/// serves at the other.
enum class Detail { kCoarse, kFine };

struct Network;
std::shared_ptr<const Network> LoadNetwork(const ModelOptions& models);

/// One of the masks that the network offers, on the grid of its window.
struct Proposal {
  cv::Mat1f logits;
  Region region;        ///< Where the logits are positive.
  float quality = 0;    ///< The overlap with the truth that the network expects.
  float stability = 0;  ///< The share of its area that survives a change of threshold.
  float presence = 0;   ///< The logit that the object is in sight at all.
  std::shared_ptr<const nn::Sam2Masks> source;
  int index = 0;  ///< Within `source`.
};

/// What to segment, in cells of the grid.
struct Prompt {
  std::vector<cv::Point> inside;
  std::vector<cv::Point> outside;
  std::optional<cv::Rect2f> box;
};

/// Asks for the object that roughly fills `region`, and not for `other`.
Prompt PromptFor(const Region& region, const Region& other);

/// What the network remembers of one object.
struct ObjectMemory {
  std::shared_ptr<const nn::Sam2Memory> anchor;              ///< A frame whose mask is trusted.
  std::deque<std::shared_ptr<const nn::Sam2Memory>> recent;  ///< The newest first.
};

/// A window of a frame that has been through the image encoder, which is most of the cost. Any
/// number of masks can then be asked of it. Borrows the network.
class View {
 public:
  View(const Network& network, const cv::Mat3b& image, const Window& window,
       Detail detail = Detail::kFine);

  const Window& window() const { return window_; }
  /// The picture on the grid.
  const cv::Mat3b& colours() const { return colours_; }

  /// Three readings of each click alone, such as a part and the whole.
  std::vector<Proposal> ProposeAt(const std::vector<cv::Point>& clicks) const;
  /// The mask of a box, or of several clicks.
  Proposal Segment(const Prompt& prompt) const;
  /// Where a remembered object may be now, the likeliest first.
  std::vector<Proposal> Readings(const ObjectMemory& memory) const;
  Proposal Track(const ObjectMemory& memory) const { return Readings(memory).front(); }

  /// A memory that starts here.
  ObjectMemory Anchor(const Proposal& mask) const;
  /// Adds a mask to the recent ones, and keeps `capacity` of them. Its logits may have been edited.
  void Remember(const Proposal& mask, int capacity, ObjectMemory& memory) const;

 private:
  std::shared_ptr<const nn::Sam2Memory> Memorize(const Proposal& mask, bool is_anchor) const;

  const nn::Sam2* network_;
  Window window_;
  cv::Mat3b colours_;
  std::shared_ptr<const nn::Sam2Features> features_;
};

}  // namespace foodtrack::segment
