#include "scale/skeleton.h"

#include <array>

namespace foodtrack {
namespace {

// The thumb counts most. It faces whoever holds a food, while the fingers lie behind it, where the
// landmark network guesses them too short.
constexpr std::array kDigitShares = {8.0 / 12, 1.0 / 12, 1.0 / 12, 1.0 / 12, 1.0 / 12};
constexpr int kJointsPerDigit = 4;

// The ruler's one fitted constant: the mean digit of the network's landmarks, over the hand's true
// length. Fitted on rendered hands, which all come from one model. Its doubt is
// `kRulerFactorSigma`, and a change to it needs a new `kRulerVersion`.
constexpr double kDigitPerHandLength = 0.653;

}  // namespace

// Digits are measured from the wrist along their bones. That does not change as they bend, nor when
// the network slides a joint along its finger.
double HandLength(const Joints& joints) {
  double length = 0;
  for (int joint = 1; joint < Hand::kJoints; ++joint) {
    const int parent = joint % kJointsPerDigit == 1 ? 0 : joint - 1;
    length += kDigitShares[(joint - 1) / kJointsPerDigit] *
              (joints.col(joint) - joints.col(parent)).norm();
  }
  return length / kDigitPerHandLength;
}

double MeanOverDigits(const PerJoint& values) {
  double sum = values[0];
  for (int joint = 1; joint < Hand::kJoints; ++joint) {
    sum += kDigitShares[(joint - 1) / kJointsPerDigit] * values[joint];
  }
  return sum / (kJointsPerDigit + 1);
}

}  // namespace foodtrack
