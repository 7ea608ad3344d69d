#include "foodtrack/segmenter.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "core/fail.h"
#include "segment/chosen_thing.h"
#include "segment/follower.h"
#include "segment/keyframe_clock.h"
#include "segment/target_search.h"

namespace foodtrack {
namespace segment {
namespace {

// While the food is sought, frames wait to be labelled backward from where it is found.
constexpr double kLongestWaitS = 5;
constexpr double kMostWaitingBytes = 400e6;
// Keyframes without the food before it is given up. Until then it may be behind a hand.
constexpr int kPatience = 3;

class Sam2Run : public Segmenter::Run {
 public:
  Sam2Run(std::shared_ptr<const nn::Sam2> network, Target target)
      : network_(std::move(network)), target_(std::move(target)) {}

  std::vector<Frame> Push(Frame frame) override {
    CheckFrame(frame);
    const bool is_keyframe = clock_.IsKeyframe(frame);
    if (frame.mask) {
      std::vector<Frame> frames = Release(waiting_.size());
      frames.push_back(std::move(frame));
      return frames;
    }
    waiting_.push_back({std::move(frame), is_keyframe});
    if (!std::exchange(has_started_, true)) {
      Start();
    } else {
      Advance();
    }
    return Release(CountSettled());
  }

  std::vector<Frame> Finish() override {
    if (search_) Adopt(search_->Finish());
    return Release(waiting_.size());
  }

 private:
  struct Waiting {
    Frame frame;
    bool is_keyframe = false;
  };

  bool is_chosen() const { return target_.point_px || target_.box_px; }

  void CheckFrame(const Frame& frame) {
    const cv::Size size(frame.image.width(), frame.image.height());
    if (frame.image.empty()) Fail(ErrorCode::kBadInput, "frame {} has no image", frame.index);
    if (size_.empty()) size_ = size;
    if (size != size_) {
      Fail(ErrorCode::kBadInput, "frame {} is {}x{} but the first was {}x{}", frame.index,
           size.width, size.height, size_.width, size_.height);
    }
  }

  void Start() {
    Frame& frame = waiting_.back().frame;
    if (!is_chosen()) {
      search_.emplace(*network_, std::nullopt);
      search_->Push(frame);
    } else if (const auto sighting = FindChosenThing(*network_, frame, target_)) {
      follower_.emplace(*network_, *sighting, frame);
    }
  }

  void Advance() {
    auto& [frame, is_keyframe] = waiting_.back();
    // A chosen thing need not be held, so it is also watched for where it was last seen.
    if (follower_ && (!search_ || is_chosen())) {
      frame.mask = follower_->Step(frame, is_keyframe);
      if (frame.mask) search_.reset();
      if (!search_ && follower_->misses() >= kPatience) {
        search_.emplace(*network_, ObjectMemory{follower_->memory()});
      }
    }
    if (search_ && is_keyframe) Adopt(search_->Push(frame));
  }

  /// Labels the waiting frames outward from a find, and follows on from the newest.
  void Adopt(const std::optional<TargetSearch::Find>& find) {
    if (!find) return;
    const auto at = std::ranges::find(waiting_, find->frame.time_s,
                                      [](const Waiting& each) { return each.frame.time_s; });
    const bool was_released = at == waiting_.end();
    Frame released = find->frame;
    follower_.emplace(*network_, find->sighting, was_released ? released : at->frame);
    search_.reset();
    if (!was_released) {
      Follower backward = *follower_;
      for (auto each = std::make_reverse_iterator(at);
           each != waiting_.rend() && backward.misses() < kPatience; ++each) {
        each->frame.mask = backward.Step(each->frame, each->is_keyframe);
      }
    }
    for (auto each = was_released ? waiting_.begin() : at + 1; each != waiting_.end(); ++each) {
      each->frame.mask = follower_->Step(each->frame, each->is_keyframe);
    }
  }

  /// How many of the waiting frames will not be labelled again, or can wait no longer.
  std::size_t CountSettled() const {
    if (!search_ && (!follower_ || follower_->misses() == 0)) return waiting_.size();
    const std::size_t capacity = std::max(1.0, kMostWaitingBytes / (3.0 * size_.area()));
    std::size_t count = waiting_.size() - std::min(waiting_.size(), capacity);
    while (waiting_.back().frame.time_s - waiting_[count].frame.time_s > kLongestWaitS) ++count;
    return count;
  }

  std::vector<Frame> Release(std::size_t count) {
    std::vector<Frame> frames;
    for (; frames.size() < count; waiting_.pop_front()) {
      frames.push_back(std::move(waiting_.front().frame));
    }
    return frames;
  }

  std::shared_ptr<const nn::Sam2> network_;
  Target target_;
  cv::Size size_;
  bool has_started_ = false;
  KeyframeClock clock_;
  std::deque<Waiting> waiting_;
  std::optional<Follower> follower_;
  std::optional<TargetSearch> search_;  ///< While the food is not found yet, or lost.
};

class Sam2Segmenter : public Segmenter {
 public:
  explicit Sam2Segmenter(const ModelOptions& models) : network_(LoadSam2(models)) {}

  std::unique_ptr<Run> Start(const Target& target) const override {
    return std::make_unique<Sam2Run>(network_, target);
  }

 private:
  std::shared_ptr<const nn::Sam2> network_;
};

}  // namespace
}  // namespace segment

std::shared_ptr<Segmenter> CreateSegmenter(const ModelOptions& models) {
  return std::make_shared<segment::Sam2Segmenter>(models);
}

}  // namespace foodtrack
