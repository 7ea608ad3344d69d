#include "scale/hand_ruler.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "track/tune.h"
#include "view/grip.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

using Joints = Eigen::Matrix<double, 3, Hand::kJoints>;

struct Grip {
  const Keyframe* keyframe;
  const Hand* hand;
};

// The mean length from the wrist to a fingertip, along the bones of the four fingers.
double FingerChain(const Joints& joints) {
  double length = 0;
  for (int knuckle = 5; knuckle < Hand::kJoints; knuckle += 4) {
    length += (joints.col(knuckle) - joints.col(0)).norm();
    for (int i = knuckle; i < knuckle + 3; ++i)
      length += (joints.col(i + 1) - joints.col(i)).norm();
  }
  return length / 4;
}

// From one picture: the network's own shape of the hand, at the distance at which the fingertips
// come nearest to the food.
double ChainByContact(const Grip& grip, const Mesh& mesh) {
  const Joints joints = JointsInCamera(*grip.hand, grip.keyframe->frame.camera);
  std::vector<double> factors;
  const std::size_t stride = 1 + mesh.vertices.size() / 1000;
  for (int tip = 4; tip < Hand::kJoints; tip += 4) {
    // The middle of the part of the food that lies along the tip's line of sight.
    const Eigen::Vector3d sight = joints.col(tip).normalized();
    std::vector<std::pair<double, double>> near;
    for (std::size_t i = 0; i < mesh.vertices.size(); i += stride) {
      const Eigen::Vector3d vertex = *grip.keyframe->cam_from_object * mesh.vertices[i];
      near.emplace_back(vertex.cross(sight).squaredNorm(), vertex.dot(sight));
    }
    const auto end = near.begin() + 1 + std::ssize(near) / 15;
    std::ranges::nth_element(near, end - 1);
    const auto [front, back] =
        std::ranges::minmax_element(near.begin(), end, {}, &std::pair<double, double>::second);
    factors.push_back((front->second + back->second) / 2 / joints.col(tip).norm());
  }
  double sum = 0;
  for (const double factor : factors) sum += factor;
  return FingerChain(joints) * sum / factors.size();
}

}  // namespace

std::optional<HandLength> MeasureHand(const Trajectory& trajectory, const Mesh& mesh) {
  std::vector<double> chains;
  for (const Keyframe& keyframe : trajectory.keyframes) {
    const Frame& frame = keyframe.frame;
    if (!keyframe.cam_from_object || !frame.hands || !frame.mask) continue;
    for (const Hand& hand : *frame.hands) {
      if (Grips(hand, frame)) chains.push_back(std::log(ChainByContact({&keyframe, &hand}, mesh)));
    }
  }
  if (chains.size() < 5) return std::nullopt;
  return HandLength{std::exp(Median(chains)) / 0.705,
                    std::hypot(0.05, RobustSigma(chains) / std::sqrt(chains.size() / 8.0))};
}
}  // namespace foodtrack
