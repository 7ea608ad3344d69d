#pragma once

#include <opencv2/core.hpp>
#include <span>

#include "foodtrack/camera.h"

namespace foodtrack {

/// A posed picture for stereo.
struct StereoView {
  Camera camera;
  Rigid3d cam_from_object;
  cv::Mat texture;  ///< Continuous floats about zero; zero off the food.
};

struct SweepResult {
  cv::Mat depth;
  cv::Mat score;  ///< The correlation at that depth; -1 where there is no peak.
};

/// Tries the depths `start + i * step` for i below `count` at each pixel of `reference`, and keeps
/// the one at which its window correlates best with the sources. Windows follow the slope of
/// `start`.
SweepResult Sweep(const StereoView& reference, std::span<const StereoView* const> sources,
                  const cv::Mat& start, double step, int count);

}  // namespace foodtrack
