#include "foodtrack/hand_detector.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>

#include "hands/landmarker.h"
#include "hands/palm_detector.h"
#include "hands/region.h"

namespace foodtrack {
namespace hands {
namespace {

constexpr std::size_t kMaxHands = 2;
constexpr float kMinConfidence = 0.5F;
/// Below this the joints are noise, and say nothing about where to look next.
constexpr float kMinConfidenceToLookAgain = 0.1F;
/// For so long a lost hand is looked for in every frame, and keeps its id if it is found nearby.
constexpr double kMemorySeconds = 1;
/// Many clips show one hand only, and a search for another costs more than following it.
constexpr double kSecondHandSearchSeconds = 0.5;

/// Whether another look at `wanted` would show the network much the same as `used` did.
bool FramesAlike(const Region& used, const Region& wanted) {
  const float turn_rad =
      std::remainder(wanted.angle_rad - used.angle_rad, 2 * std::numbers::pi_v<float>);
  return (wanted.centre_px - used.centre_px).norm() < 0.05F * wanted.side_px &&
         std::abs(used.side_px / wanted.side_px - 1) < 0.1F && std::abs(turn_rad) < 0.2F;
}

/// The mean distance between like joints, as a share of the first hand's region.
float Separation(const Hand& a, const Hand& b) {
  float sum_px = 0;
  for (int i = 0; i < Hand::kJoints; ++i)
    sum_px += (a.joints_px[i] - b.joints_px[i]).head<2>().norm();
  return sum_px / Hand::kJoints / RegionAround(a).side_px;
}

/// Fingers count too, since seen from close by they can pass for a palm of their own.
bool LiesOn(const Palm& palm, const Hand& hand) {
  const auto is_near = [&](const Eigen::Vector3f& point_px) {
    return (palm.centre_px - point_px.head<2>()).norm() < 0.3F * palm.size_px;
  };
  return is_near((hand.joints_px[0] + hand.joints_px[9]) / 2) ||
         std::ranges::any_of(hand.joints_px, is_near);
}

/// The palm detector sees 192 pixels, too few for a small hand in a wide picture. These windows
/// magnify it: the middle, where a held food usually is, by turns with each quarter.
Region Tile(const RgbImage& image, int number) {
  const Region whole = WholePicture(image);
  Region tile{whole.centre_px, 0.55F * whole.side_px};
  if (number % 2 == 0) return tile;
  const Eigen::Array2f corner(number / 2 % 2 == 0 ? -1 : 1, number / 4 % 2 == 0 ? 1 : -1);
  tile.centre_px.array() += corner * (whole.centre_px.array() - tile.side_px / 2).max(0);
  return tile;
}

/// A window wide enough for a second hand on the same food.
Region Surroundings(const Hand& hand, const RgbImage& image) {
  const Region region = RegionAround(hand);
  return {region.centre_px, std::min(3 * region.side_px, WholePicture(image).side_px)};
}

struct Networks {
  explicit Networks(const ModelOptions& models)
      : palm_detector(FetchModel(Model::kPalmDetector, models).path),
        landmarker(FetchModel(Model::kHandLandmarks, models).path) {}

  PalmDetector palm_detector;
  Landmarker landmarker;
};

class Follower final : public HandDetector::Run {
 public:
  explicit Follower(std::shared_ptr<const Networks> networks) : networks_(std::move(networks)) {}

  std::vector<Hand> Push(const Frame& frame) override {
    frame.Validate();
    std::erase_if(lost_,
                  [&](const Lost& lost) { return frame.time_s - lost.time_s > kMemorySeconds; });
    FollowKnownHands(frame);
    if (hands_.size() < kMaxHands) Search(frame);
    return hands_;
  }

 private:
  struct Lost {
    Hand hand;
    double time_s = 0;
  };

  /// The network's joints are best when the hand is framed as in training, so a hand that has
  /// moved is looked at again where the first look found it.
  std::optional<Hand> Locate(const RgbImage& image, const Region& region) {
    Hand hand = networks_->landmarker.Locate(image, region);
    if (hand.confidence >= kMinConfidenceToLookAgain && !FramesAlike(region, RegionAround(hand))) {
      hand = networks_->landmarker.Locate(image, RegionAround(hand));
    }
    // Two regions can end up on one hand, where the hands meet.
    const auto is_same = [&](const Hand& other) { return Separation(other, hand) < 0.12F; };
    if (!(hand.confidence >= kMinConfidence) || std::ranges::any_of(hands_, is_same)) {
      return std::nullopt;
    }
    return hand;
  }

  void FollowKnownHands(const Frame& frame) {
    for (const Hand& before : std::exchange(hands_, {})) {
      if (const std::optional<Hand> hand = Locate(frame.image, RegionAround(before))) {
        hands_.emplace_back(*hand).id = before.id;
      } else {
        lost_.push_back({before, frame.time_s});
      }
    }
  }

  void Search(const Frame& frame) {
    const RgbImage& image = frame.image;
    if (hands_.empty()) {
      SearchWindow(image, WholePicture(image));
      if (hands_.empty()) SearchWindow(image, Tile(image, tiles_searched_++));
    } else if (!lost_.empty() || frame.time_s >= next_search_s_) {
      search_nearby_ = !search_nearby_;
      SearchWindow(image,
                   search_nearby_ ? Surroundings(hands_.front(), image) : WholePicture(image));
      next_search_s_ = frame.time_s + kSecondHandSearchSeconds;
    }
  }

  void SearchWindow(const RgbImage& image, const Region& window) {
    for (const Palm& palm : networks_->palm_detector.Detect(image, window)) {
      if (hands_.size() == kMaxHands) return;
      if (std::ranges::any_of(hands_, [&](const Hand& hand) { return LiesOn(palm, hand); })) {
        continue;
      }
      if (const std::optional<Hand> hand = Locate(image, palm.hand)) {
        hands_.emplace_back(*hand).id = IdFor(*hand);
      }
    }
  }

  int IdFor(const Hand& hand) {
    const auto separation = [&](const Lost& lost) { return Separation(lost.hand, hand); };
    const auto nearest = std::ranges::min_element(lost_, {}, separation);
    if (nearest == lost_.end() || separation(*nearest) > 0.4F) return next_id_++;
    const int id = nearest->hand.id;
    lost_.erase(nearest);
    return id;
  }

  std::shared_ptr<const Networks> networks_;
  std::vector<Hand> hands_;
  std::vector<Lost> lost_;
  int next_id_ = 0;
  int tiles_searched_ = 0;
  bool search_nearby_ = false;
  double next_search_s_ = std::numeric_limits<double>::lowest();
};

class MediaPipeHands final : public HandDetector {
 public:
  explicit MediaPipeHands(const ModelOptions& models)
      : networks_(std::make_shared<Networks>(models)) {}

  std::unique_ptr<Run> Start() const override { return std::make_unique<Follower>(networks_); }

 private:
  std::shared_ptr<const Networks> networks_;
};

}  // namespace
}  // namespace hands

std::shared_ptr<HandDetector> CreateHandDetector(const ModelOptions& models) {
  return std::make_shared<hands::MediaPipeHands>(models);
}

}  // namespace foodtrack
