#include "scale/hand_ruler.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "view/grip.h"
#include "view/pixels.h"
#include "view/sight_lines.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

// `FingerChain` of the landmark network's joints, over the hand's true length. Fitted on rendered
// hands, which all come from one model; the sigma is its scatter between clips.
constexpr double kChainPerHandLength = 0.71;
constexpr double kChainSigma = 0.02;
// Where the food hardly turns during any grip, the fingertips are taken to be as far as its centre.
constexpr double kContactSigma = 0.08;

constexpr double kGripWindowS = 1.5;
constexpr double kMinSpread = 0.07;  // Lines of sight over about 55 degrees.
constexpr double kMaxMiss = 0.2;     // Of the chain: beyond it the grip has changed.
constexpr std::size_t kMinGrips = 5;
constexpr double kGripsPerIndependentOne = 8;

using Joints = Eigen::Matrix<double, 3, Hand::kJoints>;

struct Grip {
  int hand_id = 0;
  double time_s = 0;
  Rigid3d cam_from_object;
  Joints joints;  // In the camera's frame, for a wrist at z = 1.
};

// The mean length from the wrist to a fingertip, along the bones of the four fingers.
double FingerChain(const Joints& joints) {
  double length = 0;
  for (int knuckle = 5; knuckle < Hand::kJoints; knuckle += 4) {
    length += (joints.col(knuckle) - joints.col(0)).norm();
    for (int i = knuckle; i < knuckle + 3; ++i) {
      length += (joints.col(i + 1) - joints.col(i)).norm();
    }
  }
  return length / 4;
}

std::vector<Grip> FindGrips(const Trajectory& trajectory) {
  std::vector<Grip> grips;
  for (const auto& [frame, cam_from_object] : trajectory.keyframes) {
    if (!cam_from_object || !frame.hands || !frame.mask) continue;
    for (const Hand& hand : *frame.hands) {
      if (!Grips(hand, frame)) continue;
      grips.push_back(
          {hand.id, frame.time_s, *cam_from_object, JointsInCamera(hand, frame.camera)});
    }
  }
  return grips;
}

// A gripping hand stands still in the food's frame, so its joints can be triangulated there. Hidden
// joints come out poorly one by one, so only their mean is used: it gives the hand's distance, and
// the network gives its shape.
std::optional<double> ChainByTriangulation(const Grip& grip, const std::vector<Grip>& grips) {
  Eigen::Vector3d centre = Eigen::Vector3d::Zero();
  double miss = 0;
  for (int joint = 0; joint < Hand::kJoints; ++joint) {
    SightLines lines;
    for (const Grip& other : grips) {
      if (other.hand_id != grip.hand_id || std::abs(other.time_s - grip.time_s) > kGripWindowS) {
        continue;
      }
      lines.Add(other.cam_from_object, other.joints.col(joint));
    }
    if (lines.Spread() < kMinSpread) return std::nullopt;
    centre += lines.Meeting() / Hand::kJoints;
    miss += lines.Miss() / Hand::kJoints;
  }
  const double chain =
      FingerChain(grip.joints) * (grip.cam_from_object * centre).z() / grip.joints.row(2).mean();
  return miss < kMaxMiss * chain ? std::optional(chain) : std::nullopt;
}

double ChainByContact(const Grip& grip, const Eigen::Vector3d& food_centre) {
  const double tips_depth = grip.joints(2, Eigen::seq(4, Hand::kJoints - 1, 4)).mean();
  return FingerChain(grip.joints) * (grip.cam_from_object * food_centre).z() / tips_depth;
}

Length Summarise(std::vector<double> chains, double method_sigma) {
  for (double& chain : chains) chain = std::log(chain);
  const double scatter =
      RobustSigma(chains) / std::sqrt(1 + chains.size() / kGripsPerIndependentOne);
  return {std::exp(Median(chains)) / kChainPerHandLength, std::hypot(method_sigma, scatter)};
}

}  // namespace

std::optional<Length> MeasureHand(const Trajectory& trajectory, const Mesh& mesh) {
  const std::vector<Grip> grips = FindGrips(trajectory);
  if (grips.size() < kMinGrips) return std::nullopt;
  std::vector<double> chains;
  for (const Grip& grip : grips) {
    if (const auto chain = ChainByTriangulation(grip, grips)) chains.push_back(*chain);
  }
  if (chains.size() >= kMinGrips) return Summarise(chains, kChainSigma);

  Eigen::AlignedBox3d box;
  for (const Eigen::Vector3d& vertex : mesh.vertices) box.extend(vertex);
  chains.clear();
  for (const Grip& grip : grips) chains.push_back(ChainByContact(grip, box.center()));
  return Summarise(chains, kContactSigma);
}

}  // namespace foodtrack
