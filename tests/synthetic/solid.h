#pragma once

#include <Eigen/Core>
#include <functional>
#include <optional>

#include "foodtrack/mesh.h"

// Shapes whose truth is known, in metres, about the origin of their own frame.
namespace foodtrack::synthetic {

struct Solid {
  /// Negative inside. Exact near the surface, and never too large elsewhere.
  std::function<double(const Eigen::Vector3d&)> distance_m;
  double radius_m = 0;  ///< Of a ball about the origin that holds it.

  /// How far along `direction`, in its lengths, a ray from outside first meets the surface.
  std::optional<double> Cast(const Eigen::Vector3d& origin, const Eigen::Vector3d& direction) const;
  /// The outermost point of the surface in this direction from the origin.
  Eigen::Vector3d SurfaceAlong(const Eigen::Vector3d& direction) const;
  Eigen::Vector3d Normal(const Eigen::Vector3d& point) const;
  /// Integrated numerically, to about 0.1%.
  double VolumeMl() const;
  /// A closed mesh of a solid whose whole surface can be seen from the origin.
  Mesh ToMesh() const;
};

/// An ellipsoid of 100 by 70 by 56 mm.
Solid Potato();
/// A box of 90 by 60 by 40 mm with rounded edges.
Solid Brick();
/// The brick with a hollow in its face toward -z, which is 14 mm deep and takes 7% of it.
Solid Bowl();
/// A torus of 100 mm across about the z axis, with a hole of 36 mm.
Solid Ring();

/// The solid less a ball: a bite or a hollow.
Solid WithoutBall(const Solid& solid, const Eigen::Vector3d& centre_m, double radius_m);

}  // namespace foodtrack::synthetic
