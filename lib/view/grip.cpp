#include "view/grip.h"

#include <algorithm>

#include "core/mat.h"
#include "view/pixels.h"

namespace foodtrack {

bool Grips(const Hand& hand, const Frame& frame) {
  constexpr int kMiddleKnuckle = 9;
  constexpr double kReach = 0.3;  // Of the palm's length: a little over a finger's width.
  const double palm_px = (hand.joints_px[kMiddleKnuckle] - hand.joints_px[0]).norm();
  const cv::Mat labels = AsMat(frame.mask->labels);
  const double reach_px = std::min<double>(kReach * palm_px, labels.cols + labels.rows);
  const auto touches = [&](const Eigen::Vector2d& tip) {
    if (!Contains(labels, tip) || !(reach_px > 0)) return false;
    const Eigen::Vector2d reach = Eigen::Vector2d::Constant(reach_px);
    const cv::Rect near = cv::Rect(cv::Point(ToCv(tip - reach)), cv::Point(ToCv(tip + reach))) &
                          cv::Rect({}, labels.size());
    for (int y = near.y; y < near.br().y; ++y) {
      for (int x = near.x; x < near.br().x; ++x) {
        if (labels.ptr(y)[x] == kFood && (Eigen::Vector2d(x, y) - tip).norm() < reach_px)
          return true;
      }
    }
    return false;
  };
  int touching = 0;
  for (int tip = 4; tip < Hand::kJoints; tip += 4) {
    touching += touches(hand.joints_px[tip].head<2>().cast<double>());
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
