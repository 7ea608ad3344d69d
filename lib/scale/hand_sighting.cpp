#include "scale/hand_sighting.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "view/grip.h"
#include "view/pixels.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

constexpr double kFingerReach = 0.06;  // Of the hand's length: about a fingertip's width.

// The depth at which a fingertip on this ray touches the food: between the near and the far side of
// the vertices that lie nearest to the ray in the picture.
double ContactDepth(const Eigen::Matrix3Xd& vertices_in_cam, const Eigen::Vector3d& ray,
                    double reach) {
  const Eigen::RowVectorXd gaps =
      (vertices_in_cam.colwise().hnormalized().colwise() - ray.hnormalized()).colwise().norm();
  const double limit = gaps.minCoeff() + reach;
  double nearest = std::numeric_limits<double>::infinity();
  double furthest = -nearest;
  for (Eigen::Index i = 0; i < gaps.size(); ++i) {
    if (gaps[i] > limit) continue;
    nearest = std::min(nearest, vertices_in_cam(2, i));
    furthest = std::max(furthest, vertices_in_cam(2, i));
  }
  return (nearest + furthest) / 2;
}

HandSighting Sight(const Hand& hand, const Keyframe& keyframe, const Eigen::Matrix3Xd& vertices) {
  const Joints joints = JointsInCamera(hand, keyframe.frame.camera);
  const double length = HandLength(joints);
  const Eigen::Matrix3Xd vertices_in_cam = *keyframe.cam_from_object * vertices;
  double wrist_depth = 0;
  for (int tip = 4; tip < Hand::kJoints; tip += 4) {
    wrist_depth +=
        ContactDepth(vertices_in_cam, joints.col(tip), kFingerReach * length) / joints(2, tip) / 5;
  }
  PerJoint hidden;
  for (int i = 0; i < Hand::kJoints; ++i) {
    hidden[i] = LabelAt(keyframe.frame, hand.joints_px[i].head<2>().cast<double>()) == kFood;
  }
  return {.hand_id = hand.id,
          .time_s = keyframe.frame.time_s,
          .cam_from_object = *keyframe.cam_from_object,
          .sights = joints.colwise().normalized(),
          .hidden = MeanOverDigits(hidden),
          .length_by_contact = length * wrist_depth};
}

}  // namespace

std::vector<HandSighting> FindGrippingHands(const Trajectory& trajectory, const Mesh& mesh) {
  constexpr std::size_t kMaxVertices = 2000;
  const std::vector<Eigen::Vector3d> chosen = EvenChoice(mesh.vertices, kMaxVertices);
  Eigen::Matrix3Xd vertices(3, chosen.size());
  for (Eigen::Index i = 0; i < vertices.cols(); ++i) vertices.col(i) = chosen[i];

  std::vector<HandSighting> sightings;
  for (const Keyframe& keyframe : trajectory.keyframes) {
    const Frame& frame = keyframe.frame;
    if (!keyframe.cam_from_object || !frame.hands || !frame.mask) continue;
    for (const Hand& hand : *frame.hands) {
      if (!Grips(hand, frame)) continue;
      const HandSighting sighting = Sight(hand, keyframe, vertices);
      if (std::isfinite(std::log(sighting.length_by_contact))) sightings.push_back(sighting);
    }
  }
  return sightings;
}

}  // namespace foodtrack
