#pragma once

#include <Eigen/Core>
#include <opencv2/core.hpp>
#include <vector>

#include "foodtrack/frame.h"

// Shared tangents leave poses loose where a hand hides one end of a food without markings. So the
// tracker also keeps a rough solid, a few dozen overlapping balls, that must fill every mask and
// stay out of every background.
namespace foodtrack {

using Bead = Eigen::Vector4d;  ///< Its centre in the object's frame, then its radius.

/// What beads are compared with in one exact mask.
struct Silhouette {
  std::vector<Eigen::Vector2d> edge;  ///< Pixels spread along the edge of the food.
  cv::Mat into_background;            ///< A signed distance in pixels, as floats.
};

Silhouette FindSilhouette(const Frame& frame);

struct Nearest {
  int bead = 0;
  double gap_px = 0;  ///< Negative if the bead covers the pixel.
};

/// A bead's centre and radius in pixels.
Eigen::Vector3d ProjectBead(const Bead& bead, const Camera& camera, const Rigid3d& cam_from_object);

/// For each pixel of the edge, the bead that comes nearest to covering it. There must be one.
std::vector<Nearest> NearestBeads(const std::vector<Bead>& beads, const Silhouette& silhouette,
                                  const Camera& camera, const Rigid3d& cam_from_object);

/// How many pixels a projected bead sticks out into the background; negative if it keeps clear.
double Overhang(const Eigen::Vector3d& disc, const Silhouette& silhouette);

/// Drops the beads that have shrunk away, and adds some where this frame shows food that none
/// covers.
void Restring(std::vector<Bead>& beads, const Frame& frame, const Rigid3d& cam_from_object);

}  // namespace foodtrack
