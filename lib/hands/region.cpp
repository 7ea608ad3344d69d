#include "hands/region.h"

#include <cmath>

namespace foodtrack::hands {

Eigen::Affine2f Region::ImageFromInput(int input_size) const {
  return Eigen::Translation2f(centre_px) * Eigen::Rotation2Df(angle_rad) *
         Eigen::Scaling(side_px / input_size) *
         Eigen::Translation2f(Eigen::Vector2f::Constant(-0.5F * input_size));
}

Region WholePicture(const RgbImage& image) {
  const Eigen::Vector2f size(image.width(), image.height());
  return {size / 2, size.maxCoeff()};
}

float AngleOfUp(const Eigen::Vector2f& up) { return std::atan2(up.x(), -up.y()); }

// The joints and factors are those of MediaPipe's graph hand_landmark_landmarks_to_roi. It leaves
// out the fingers' ends, so that the region holds still while they curl.
Region RegionAround(const Hand& hand) {
  const auto joint = [&](int i) -> Eigen::Vector2f { return hand.joints_px[i].head<2>(); };
  const Eigen::Vector2f knuckles = (joint(5) + 2 * joint(9) + joint(13)) / 4;
  const Eigen::Rotation2Df image_from_hand(AngleOfUp(knuckles - joint(0)));
  Eigen::AlignedBox2f box;
  for (const int i : {0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18}) {
    box.extend(image_from_hand.inverse() * joint(i));
  }
  const Eigen::Vector2f centre = box.center() - Eigen::Vector2f(0, 0.1F * box.sizes().y());
  return {image_from_hand * centre, 2 * box.sizes().maxCoeff(), image_from_hand.angle()};
}

}  // namespace foodtrack::hands
