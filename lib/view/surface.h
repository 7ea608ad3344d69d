#pragma once

#include <array>
#include <opencv2/core.hpp>

#include "foodtrack/camera.h"
#include "foodtrack/mesh.h"

namespace foodtrack {

/// The depth of the mesh's near side at each pixel, as floats; infinite where it is not.
cv::Mat RenderDepth(const Mesh& mesh, const Camera& camera, const Rigid3d& cam_from_object);

/// The two vertices that lie furthest apart.
std::array<Eigen::Vector3d, 2> FurthestVertices(const Mesh& mesh);

/// The extents along the principal axes, longest first.
Eigen::Vector3d Extents(const Mesh& mesh);

}  // namespace foodtrack
