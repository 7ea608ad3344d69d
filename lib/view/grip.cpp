#include "view/grip.h"

#include "view/pixels.h"

namespace foodtrack {

bool Grips(const Hand& hand, const Frame& frame) {
  constexpr int kMiddleKnuckle = 9;
  constexpr double kReach = 0.3;  // Of the palm's length: a little over a finger's width.
  const double palm_px = (hand.joints_px[kMiddleKnuckle] - hand.joints_px[0]).norm();
  const cv::Mat to_food = DistanceInside(~Pixels(frame, kFood));
  int touching = 0;
  for (int tip = 4; tip < Hand::kJoints; tip += 4) {
    const Eigen::Vector2d pixel = hand.joints_px[tip].head<2>().cast<double>();
    touching +=
        Contains(to_food, pixel) && Bilinear(to_food, pixel.x(), pixel.y()) < kReach * palm_px;
  }
  return touching >= 2;
}

Eigen::Matrix<double, 3, Hand::kJoints> JointsInCamera(const Hand& hand, const Camera& camera) {
  Eigen::Matrix<double, 3, Hand::kJoints> joints;
  for (int i = 0; i < Hand::kJoints; ++i) {
    const Eigen::Vector3d joint = hand.joints_px[i].cast<double>();
    joints.col(i) = camera.Unproject(joint.head<2>()) * (1 + joint.z() / camera.focal_px.x());
  }
  return joints;
}

}  // namespace foodtrack
