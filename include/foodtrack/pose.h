#pragma once

#include <string_view>

#include "foodtrack/export.h"
#include "foodtrack/frame.h"

namespace foodtrack {

/// Throws unless the matrix is a rotation and a translation. The message calls it `name`.
FOODTRACK_EXPORT Rigid3d PoseFromMatrix(const Eigen::Matrix4d& matrix, std::string_view name);

}  // namespace foodtrack
