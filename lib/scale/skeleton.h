#pragma once

#include <Eigen/Core>

#include "foodtrack/frame.h"

namespace foodtrack {

/// One value, or one position, for each joint of a `Hand`.
using PerJoint = Eigen::Array<double, Hand::kJoints, 1>;
using Joints = Eigen::Matrix<double, 3, Hand::kJoints>;

/// The length from the wrist crease to the middle finger's tip of a hand with these landmarks.
double HandLength(const Joints& joints);

/// The mean of a value over the joints, each counting as much as its digit does in `HandLength`.
double MeanOverDigits(const PerJoint& values);

}  // namespace foodtrack
