#pragma once

#include <vector>

#include "foodtrack/mesh.h"
#include "foodtrack/pose_tracker.h"
#include "scale/skeleton.h"

namespace foodtrack {

/// A hand that seems to hold the food, in one keyframe.
struct HandSighting {
  int hand_id = 0;
  double time_s = 0;
  Rigid3d cam_from_object;
  Joints sights;      ///< Unit vectors toward its joints, in the camera's frame.
  double hidden = 0;  ///< The share of them that lie behind the food.
  /// Its length in the tracker's units, if the landmark network's depths give its shape and its
  /// fingertips touch the food.
  double length_by_contact = 0;
};

/// In order of time. `mesh` must not be empty.
std::vector<HandSighting> FindGrippingHands(const Trajectory& trajectory, const Mesh& mesh);

}  // namespace foodtrack
