#pragma once

#include <Eigen/Core>
#include <optional>
#include <span>
#include <vector>

#include "foodtrack/pose_tracker.h"
#include "view/hull.h"

namespace foodtrack {

/// A piece of evidence that the surface passes through a point.
struct Sample {
  Eigen::Vector3d position;
  Eigen::Vector3d normal;   ///< Outward, or zero if unknown.
  float weight = 0;         ///< The area that it stands for, times the trust in it.
  bool must_reach = false;  ///< It is no outlier for lying far outside the present surface.
};

/// A keyframe's outline, as rays that must touch the food.
struct OutlineRays {
  struct Ray {
    Eigen::Vector3d direction;
    Eigen::Vector3d normal;  ///< Of the surface, wherever the ray touches it.
    bool at_hand = false;    ///< The food may go on behind a hand, so the ray may also enter it.
  };
  Eigen::Vector3d origin;
  double step_rad = 0;  ///< From one ray to the next.
  std::vector<Ray> rays;
};

std::vector<OutlineRays> TraceOutlines(std::span<const Keyframe> keyframes);

struct Grazing {
  std::vector<Sample> samples;
  std::vector<double> misses;  ///< Each ray's closest approach; negative if it cuts in.
};

/// Where the rays graze the surface of `field`.
Grazing Graze(std::span<const OutlineRays> outlines, const Grid& field);

/// The points of a depth map, times `factor`, about as far apart as the field's samples.
std::vector<Sample> SampleDepth(const DepthMap& map, double factor, const Rigid3d& cam_from_object,
                                const Grid& field, double trust);

/// The median of the surface's depth over the map's, where both have one.
std::optional<double> DepthFactor(const DepthMap& map, const Rigid3d& cam_from_object,
                                  const Grid& field);

/// The tracker's points that were seen from directions far enough apart to fix their depth.
std::vector<Sample> SamplePoints(const Trajectory& trajectory, double spacing);

}  // namespace foodtrack
