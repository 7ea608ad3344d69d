#pragma once

#include <opencv2/core.hpp>

#include "foodtrack/camera.h"
#include "foodtrack/mesh.h"

namespace foodtrack {

/// The depth of the mesh's near side at each pixel, as floats; infinite where it is not.
cv::Mat RenderDepth(const Mesh& mesh, const Camera& camera, const Rigid3d& cam_from_object);

/// The largest distance between two vertices, as the vector from one to the other.
Eigen::Vector3d LongestSpan(const Mesh& mesh);

/// The extents along the principal axes, longest first.
Eigen::Vector3d Extents(const Mesh& mesh);

}  // namespace foodtrack
