#pragma once

#include "foodtrack/frame.h"

namespace foodtrack {

/// Whether the hand seems to hold the food in this masked frame.
bool Grips(const Hand& hand, const Frame& frame);

/// The hand's joints in the camera's frame, for a wrist at z = 1.
Eigen::Matrix<double, 3, Hand::kJoints> JointsInCamera(const Hand& hand, const Camera& camera);

}  // namespace foodtrack
