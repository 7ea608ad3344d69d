#pragma once

#include <map>
#include <opencv2/core.hpp>
#include <vector>

#include "foodtrack/frame.h"
#include "track/beads.h"
#include "track/feature_tracker.h"
#include "track/tangents.h"
#include "view/pixels.h"

namespace foodtrack {

/// How far the gripping hand turned since another view, by its joints.
struct HandTurn {
  int from_view = 0;
  Eigen::Matrix3d rotation;  ///< In the camera's frame.
};

struct View {
  Frame frame;
  cv::Mat texture;
  std::vector<Feature> features;  ///< In order of id.
  Disc disc;
  Outline outline;        ///< Empty for an interpolated mask.
  Silhouette silhouette;  ///< Likewise.
  std::vector<Hand> gripping;
  std::vector<HandTurn> hand_turns;
  Rigid3d cam_from_object = Rigid3d::Identity();
  bool follows_gap = false;  ///< Its pose says nothing about that of the view before.
  int frames = 1;            ///< How many frames it stands for.

  /// Multiplies the focal length.
  void Zoom(double factor) {
    frame.camera.focal_px *= factor;
    if (frame.depth) frame.depth->camera.focal_px *= factor;
  }
  const Camera& camera() const { return frame.camera; }
  PosedOutline posed_outline() const { return {outline, camera(), cam_from_object}; }
  Eigen::Vector3d position() const { return posed_outline().position(); }
};

struct Sighting {
  int view = 0;
  Eigen::Vector2d pixel;
};

struct Landmark {
  Eigen::Vector3d position = Eigen::Vector3d::Zero();
  std::vector<Sighting> sightings;
  /// How far it would lie in front of the food's centre at its first sighting, as a share of that
  /// centre's depth, if the food were as round as its outline.
  double bulge = 0;
  bool on_hand = false;
  int age = 0;  ///< Through how many frames it was followed.
};

/// All that is known about one unbroken stretch of tracking. The object's origin lies near the
/// food's centre.
struct Scene {
  std::vector<View> views;
  std::map<int, Landmark> landmarks;  ///< By feature id.
  std::vector<Bead> beads;
  double focal_factor = 1;   ///< The views' focal length over the one they came with.
  double feature_doubt = 1;  ///< Multiplies the standard deviation of the food's features.
  bool lost_a_part = false;  ///< Since the scene before.
  int views_dropped = 0;     ///< If any were, features may not lead from each view to the next.
  bool is_metric = false;    ///< Sensor depth has set the unit to a metre.
};

/// The food's usual radius, in the scene's unit.
double Radius(const Scene& scene);

/// The `Coverage` of the scene's views.
double CoverageOf(const Scene& scene);

/// The same camera in another frame and unit of the object. `new_from_old` is a similarity.
Rigid3d Reframed(const Rigid3d& cam_from_old, const Eigen::Affine3d& new_from_old);
Bead Reframed(const Bead& bead, const Eigen::Affine3d& new_from_old);
void Reframe(Scene& scene, const Eigen::Affine3d& new_from_old);

/// Appends a scene that shares the earlier one's frame and unit.
void Join(Scene& earlier, Scene later);

}  // namespace foodtrack
