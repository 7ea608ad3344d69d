#pragma once

#include <vector>

#include "track/feature_tracker.h"
#include "track/scene.h"

namespace foodtrack {

/// A view that has no pose yet.
View MakeView(const Frame& frame, const Disc& disc, const cv::Mat& texture,
              std::vector<Feature> features);

/// Appends a view, poses it from the features that earlier views saw too, and starts landmarks for
/// the other features.
void AddView(Scene& scene, View view);

struct Retry {
  bool backward = false;  ///< From the last view to the first.
  double feature_doubt = 1;
};

/// The same views and features, posed from scratch.
Scene PoseAgain(const Scene& scene, const Retry& retry);

/// Forgets sightings that their landmark misses by more than this.
void DropOutliers(Scene& scene, double max_error_px);

}  // namespace foodtrack
