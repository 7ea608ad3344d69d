#include "hands/landmarker.h"

namespace foodtrack::hands {
namespace {

constexpr int kInputSize = 224;
constexpr float kDepthOutputScale = 0.4F;  // `normalize_z` in MediaPipe's graph hand_landmark_cpu.

}  // namespace

Landmarker::Landmarker(const std::filesystem::path& weights)
    : network_(weights, kInputSize, cv::BORDER_REPLICATE) {}

Hand Landmarker::Locate(const RgbImage& image, const Region& region) const {
  const std::vector<Eigen::VectorXf> outputs =
      network_.Run(image, region, {"Identity", "Identity_1"});
  const Eigen::Matrix<float, 3, Hand::kJoints> joints = outputs[0].reshaped(3, Hand::kJoints);

  const Eigen::Affine2f image_from_input = region.ImageFromInput(kInputSize);
  const float depth_scale = region.side_px / kInputSize / kDepthOutputScale;
  Hand hand{.confidence = outputs[1][0]};
  for (int i = 0; i < Hand::kJoints; ++i) {
    hand.joints_px[i] << image_from_input * joints.col(i).head<2>(), joints(2, i) * depth_scale;
  }
  return hand;
}

}  // namespace foodtrack::hands
