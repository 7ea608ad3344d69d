#pragma once

#include <vector>

#include "track/scene.h"

namespace foodtrack {

struct AdjustOptions {
  int first_free_view = 0;  ///< Earlier views are held still.
  bool free_landmarks = true;
  bool free_focal = false;  ///< Takes effect only where the focal length is a guess.
  /// Widens what counts as an inlier, for a start that is far from the answer.
  double tolerance = 1;
  int iterations = 10;
};

/// Bundle adjustment of feature sightings, outlines, sensor depth, the hand's turns and the
/// smoothness of the motion. Returns the cost that remains.
double Adjust(Scene& scene, const AdjustOptions& options);

}  // namespace foodtrack
