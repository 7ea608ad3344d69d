#pragma once

#include <opencv2/core.hpp>
#include <opencv2/video/tracking.hpp>
#include <span>
#include <vector>

#include "foodtrack/frame.h"
#include "view/pixels.h"

namespace foodtrack {

struct Feature {
  int id = 0;
  cv::Point2f pixel;
  bool on_hand = false;
  int age = 0;  ///< Through how many frames it was followed.
};

/// Glints and noise seldom last through this many frames.
constexpr int kLastingAge = 6;

/// How many of the food's features have lasted.
int CountLasting(std::span<const Feature> features);

/// Follows corners on the food, and on the fingers around it, from one masked crop to the next.
class FeatureTracker {
 public:
  /// Moves the features into this frame, and drops those that were lost.
  void Track(const Frame& frame, const Disc& disc);
  /// Drops all features. Their ids are not used again.
  void Forget() { features_.clear(); }
  /// Starts features where the last frame has none.
  void Replenish();

  const std::vector<Feature>& features() const { return features_; }
  /// The `Texture` of the last frame's food and hands.
  const cv::Mat& texture() const { return last_.texture; }

 private:
  struct Picture {
    cv::Mat grey;
    cv::Mat texture;
    cv::Mat food;  // Where features may lie.
    cv::Mat hand;
    cv::Point2f centre;
  };
  static cv::Ptr<cv::DISOpticalFlow> CreateFlow();
  static Picture Prepare(const Frame& frame);
  void Follow(const Picture& next);
  void Detect(const cv::Mat& region, bool on_hand, int wanted);

  cv::Ptr<cv::DISOpticalFlow> flow_ = CreateFlow();
  Picture last_;
  std::vector<Feature> features_;
  int next_id_ = 0;
};

}  // namespace foodtrack
