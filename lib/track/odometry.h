#pragma once

#include <span>

#include "track/feature_tracker.h"
#include "track/scene.h"

namespace foodtrack {

/// Appends a view, poses it from the features that earlier views saw too, and starts landmarks for
/// the other features.
void AddView(Scene& scene, const Frame& frame, const cv::Mat& texture,
             std::span<const Feature> features);

/// Forgets sightings that their landmark misses by more than this.
void DropOutliers(Scene& scene, double max_error_px);

}  // namespace foodtrack
