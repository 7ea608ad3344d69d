#pragma once

#include <cstdint>
#include <vector>

#include "foodtrack/frame.h"
#include "synthetic/solid.h"

// Films a solid that turns before a camera. Equal arguments give equal pixels.
namespace foodtrack::synthetic {

/// The solid turns once about its y axis in this time, while it nods to show its top and bottom.
constexpr double kTurnS = 6;

/// The solid is orange where its x is positive and blue elsewhere, which are the same in grey.
struct Shot {
  Solid solid = Potato();
  Camera camera{320, 240, {320, 320}, {159.5, 119.5}};
  double distance_m = 0.22;
  double markings = 1;      ///< Their contrast: 0 leaves only shading.
  double head_start_s = 0;  ///< How far the motion has gone at time 0.
  std::uint32_t seed = 1;   ///< Of the markings.
};

/// Frames with true masks and true depth, and true poses in metres. A wall stands behind the solid.
using Clip = std::vector<Keyframe>;

Keyframe Render(const Shot& shot, double time_s);
/// From `start_s` until just before `end_s`.
Clip Film(const Shot& shot, double start_s, double end_s, double frames_per_s);
Clip Then(Clip first, const Clip& second);

/// Five fingers that grip the solid and turn with it, hiding it in images, masks and depth, and the
/// joints that the landmark network would give for a hand of this length.
Clip WithHand(Clip clip, const Solid& solid, double hand_length_mm);

struct Noise {
  double grey_levels = 0;  ///< Each is a standard deviation.
  double depth_m = 0;
  double joint_px = 0;
  double pose_rad = 0;  ///< About each axis through the solid's origin.
  std::uint32_t seed = 1;
};
Clip WithNoise(Clip clip, const Noise& noise);

Clip WithoutDepth(Clip clip);

/// The poses as a tracker gives them whose unit is that many metres. Depth stays in metres.
Clip InUnitsOf(Clip clip, double meters_per_unit);

}  // namespace foodtrack::synthetic
