#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "foodtrack/camera.h"
#include "foodtrack/export.h"
#include "foodtrack/image.h"

namespace foodtrack {

enum class DepthUnit {
  kMeters,
  kTracker,   ///< The units of the `PoseTracker`'s translations.
  kRelative,  ///< Right only up to a factor that differs from map to map.
};

/// Depth along z, at a size of its own. It shares the optical centre and axes of its frame.
struct DepthMap {
  Camera camera;
  FloatImage depth;       ///< NaN where unknown.
  FloatImage confidence;  ///< From 0 to 1. Empty means 1 everywhere.
  DepthUnit unit = DepthUnit::kMeters;
};

struct Hand {
  static constexpr int kJoints = 21;
  /// In MediaPipe's order: the wrist, then four joints from base to tip for each finger, thumb
  /// first. x and y are pixels; z is the distance behind the wrist, at the scale of x.
  std::array<Eigen::Vector3f, kJoints> joints_px;
  float confidence = 1;
  int id = 0;  ///< The same from frame to frame while the hand is followed.
};

/// What makes a stored picture upright: first the turns, then the mirror.
struct Orientation {
  int quarter_turns_clockwise = 0;
  bool mirrored = false;  ///< Left and right are swapped.
};

struct Mask {
  LabelImage labels;  ///< At the image's size.
  /// Carried over from another frame: good enough to track within, but not to measure by.
  bool is_interpolated = false;
};

/// One moment of a recording. Everything in pixels refers to `image` as it is stored.
struct FOODTRACK_EXPORT Frame {
  std::int64_t index = 0;  ///< Its place in the recording. The pipeline sets it.
  double time_s = 0;
  int camera_id = 0;  ///< Camera 0 is the one that measures.
  Orientation orientation;
  Camera camera;
  RgbImage image;
  std::optional<DepthMap> depth;
  std::optional<Rigid3d> world_from_cam;   ///< The device's own pose, in metres.
  std::optional<std::vector<Hand>> hands;  ///< Absent: not looked for. Empty: none found.
  std::optional<Mask> mask;                ///< Absent where the food is unknown or out of sight.

  void Validate() const;  ///< Throws, naming the frame and what does not fit.
};

/// The frame with its orientation applied to every picture, camera, pose and joint.
FOODTRACK_EXPORT Frame Upright(const Frame& frame);

/// A frame with a mask, cropped to the food and kept for measuring.
struct Keyframe {
  Frame frame;
  std::optional<Rigid3d> cam_from_object;  ///< In the tracker's units.
};

}  // namespace foodtrack
