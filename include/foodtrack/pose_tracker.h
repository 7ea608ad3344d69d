#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <memory>
#include <vector>

#include "foodtrack/export.h"
#include "foodtrack/frame.h"

namespace foodtrack {

/// A feature on the food's surface.
struct SurfacePoint {
  struct Sighting {
    int keyframe = 0;  ///< Index into `Trajectory::keyframes`.
    Eigen::Vector2d pixel;
  };
  Eigen::Vector3d position;  ///< In the object's frame and the tracker's units.
  std::vector<Sighting> sightings;
};

/// The food's motion while it kept one shape. The object's frame and the unit of length are the
/// tracker's own choice; the `Scaler` finds the unit.
struct Trajectory {
  std::vector<Keyframe> keyframes;  ///< In order of time, posed, with the estimated focal length.
  std::vector<SurfacePoint> points;
  std::int64_t tracked_frames = 0;  ///< Keyframes and the frames between them.
  double focal_factor = 1;  ///< The estimated focal length over the one that the frames came with.
  /// The food was recognised as that of the state before, whose frame and unit this one shares, but
  /// with a part missing. Otherwise nothing is known of how the two relate.
  bool lost_a_part = false;
};

/// Finds the food's pose in each view. Immutable and thread-safe; a run holds one clip.
class FOODTRACK_EXPORT PoseTracker {
 public:
  class FOODTRACK_EXPORT Run {
   public:
    virtual ~Run() = default;
    /// Takes the food's crops in order of time, leaving out those in which it is out of sight.
    virtual void Push(const Frame& frame) = 0;
    /// Unit directions along which the camera has looked at the food so far, turned with the food
    /// into the latest camera's axes. They serve only for `Guidance`, and may be left empty.
    virtual std::vector<Eigen::Vector3d> Sights() const { return {}; }
    /// A trajectory for each state of the shape, in order of time; none if it was seen too briefly.
    virtual std::vector<Trajectory> Finish() = 0;
  };

  virtual ~PoseTracker() = default;
  virtual std::unique_ptr<Run> Start() const = 0;
};

/// Feature tracks, outlines and sensor depth, in one bundle adjustment.
FOODTRACK_EXPORT std::shared_ptr<PoseTracker> CreatePoseTracker();

}  // namespace foodtrack
