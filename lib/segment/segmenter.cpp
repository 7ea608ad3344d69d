#include "foodtrack/segmenter.h"

#include <algorithm>
#include <deque>
#include <ranges>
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

bool IsOnFood(const Eigen::Vector2d& pixel, const Frame& frame) {
  if (!frame.mask) return false;
  const LabelImage& labels = frame.mask->labels;
  return labels.at(std::clamp(cvRound(pixel.x()), 0, labels.width() - 1),
                   std::clamp(cvRound(pixel.y()), 0, labels.height() - 1)) == kFood;
}

class Sam2Run : public Segmenter::Run {
 public:
  Sam2Run(std::shared_ptr<const Network> network, Target target)
      : network_(std::move(network)),
        target_(std::move(target)),
        is_choice_pending_(is_chosen()),
        search_(std::in_place, *network_, std::nullopt) {}

  std::vector<Frame> Push(Frame frame) override {
    Check(frame);
    const bool is_keyframe = clock_.IsKeyframe(frame);
    if (frame.mask) {
      std::vector<Frame> frames = Release(waiting_.size());
      frames.push_back(std::move(frame));
      return frames;
    }
    waiting_.push_back({std::move(frame), is_keyframe});
    if (is_choice_pending_ && target_.box_px) {
      FollowChoice();
    } else {
      Advance();
    }
    return Release(CountSettled());
  }

  std::vector<Frame> Finish() override {
    if (search_ && !waiting_.empty()) Adopt(search_->Finish());
    return Release(waiting_.size());
  }

 private:
  struct Waiting {
    Frame frame;
    bool is_keyframe = false;
  };
  using Place = std::deque<Waiting>::iterator;

  bool is_chosen() const { return target_.point_px || target_.box_px; }

  void Check(const Frame& frame) {
    if (frame.image.empty()) Fail(ErrorCode::kBadInput, "frame {} has no image", frame.index);
    const cv::Size size(frame.image.width(), frame.image.height());
    if (size_.empty()) {
      CheckTarget(target_, size);
      size_ = size;
    }
    if (size != size_) {
      Fail(ErrorCode::kBadInput, "frame {} is {}x{} but the first was {}x{}", frame.index,
           size.width, size.height, size_.width, size_.height);
    }
  }

  void Advance() {
    auto& [frame, is_keyframe] = waiting_.back();
    // A chosen thing need not be held, so it is also watched for where it was last seen.
    if (follower_ && (!search_ || is_chosen())) {
      frame.mask = follower_->Step(frame, is_keyframe);
      if (frame.mask) search_.reset();
      if (!search_ && follower_->misses() >= kPatience)
        search_.emplace(*network_, follower_->memory());
    }
    if (search_ && is_keyframe) Adopt(search_->Push(frame));
  }

  /// Labels the waiting frames outward from a find.
  void Adopt(std::optional<TargetSearch::Find> find) {
    if (!find) return;
    search_.reset();
    follower_.emplace(*network_, find->sighting, find->frame);
    const auto place = std::ranges::lower_bound(
        waiting_, find->frame.time_s, {}, [](const Waiting& each) { return each.frame.time_s; });
    const bool is_waiting = place != waiting_.end() && place->frame.time_s == find->frame.time_s;
    if (is_waiting) place->frame.mask = find->frame.mask;
    FollowBackward(place);
    // A click alone often gives a part, and motion tells what is whole: so a click on the held
    // thing means all of it.
    if (is_choice_pending_ && !IsOnFood(*target_.point_px, waiting_.front().frame)) {
      FollowChoice();
      return;
    }
    is_choice_pending_ = false;
    FollowForward(is_waiting ? place + 1 : place);
  }

  /// Labels the waiting frames from the user's point or box, which belongs to the oldest.
  void FollowChoice() {
    is_choice_pending_ = false;
    search_.reset();
    follower_.reset();
    for (Waiting& each : waiting_) each.frame.mask.reset();
    Frame& first = waiting_.front().frame;
    if (const std::optional<Sighting> sighting = FindChosenThing(*network_, first, target_)) {
      follower_.emplace(*network_, *sighting, first);
      FollowForward(waiting_.begin() + 1);
    }
  }

  void FollowForward(const Place& begin) {
    for (auto& [frame, is_keyframe] : std::ranges::subrange(begin, waiting_.end())) {
      frame.mask = follower_->Step(frame, is_keyframe);
    }
  }

  void FollowBackward(const Place& end) {
    Follower backward = *follower_;
    for (auto& [frame, is_keyframe] :
         std::ranges::subrange(waiting_.begin(), end) | std::views::reverse) {
      if (frame.mask || backward.misses() >= kPatience) return;
      frame.mask = backward.Step(frame, is_keyframe);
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
    if (is_choice_pending_ && count > 0) FollowChoice();
    std::vector<Frame> frames;
    for (; frames.size() < count; waiting_.pop_front()) {
      frames.push_back(std::move(waiting_.front().frame));
    }
    return frames;
  }

  std::shared_ptr<const Network> network_;
  Target target_;
  bool is_choice_pending_;
  cv::Size size_;
  KeyframeClock clock_;
  std::deque<Waiting> waiting_;
  std::optional<Follower> follower_;
  std::optional<TargetSearch> search_;  ///< While the food is not found yet, or lost.
};

class Sam2Segmenter : public Segmenter {
 public:
  explicit Sam2Segmenter(const ModelOptions& models) : network_(LoadNetwork(models)) {}

  std::unique_ptr<Run> Start(const Target& target) const override {
    return std::make_unique<Sam2Run>(network_, target);
  }

 private:
  std::shared_ptr<const Network> network_;
};

}  // namespace
}  // namespace segment

std::shared_ptr<Segmenter> CreateSegmenter(const ModelOptions& models) {
  return std::make_shared<segment::Sam2Segmenter>(models);
}

}  // namespace foodtrack
