#pragma once

#include <Eigen/Geometry>
#include <functional>
#include <vector>

#include "foodtrack/mesh.h"

namespace foodtrack {

using Point = Eigen::Vector3d;

/// The square from -1 to 1 in `cells` by `cells` pairs of triangles, facing +z, mapped by `place`.
Mesh Sheet(int cells, const std::function<Point(double, double)>& place);

/// The six faces of the cube from 0 to 1, facing outward.
std::vector<Mesh> CubeFaces(int cells = 1);

/// From `corner` to `corner + 1`.
Mesh Cube(const Point& corner = Point::Zero(), int cells = 1);

/// Of radius 1 about the origin, with 12 `cells`^2 triangles.
Mesh Sphere(int cells = 16);

/// Shares no vertices between the parts.
Mesh Join(const std::vector<Mesh>& parts);

Mesh Moved(Mesh mesh, const Eigen::Affine3d& new_from_old);
Mesh Scaled(const Mesh& mesh, const Point& factors);
Mesh Inverted(Mesh mesh);

/// Turned so that nothing lines up with an axis.
Mesh Tilted(const Mesh& mesh);

/// Without the triangles whose centroid is `unwanted`.
Mesh Without(Mesh mesh, const std::function<bool(const Point&)>& unwanted);

/// With colours that change smoothly with position, for a mesh within -1 to 1.
Mesh Painted(Mesh mesh);

}  // namespace foodtrack
