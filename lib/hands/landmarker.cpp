#include "hands/landmarker.h"

#include <cmath>

namespace foodtrack::hands {
namespace {

constexpr int kInputSize = 224;
constexpr float kDepthOutputScale = 0.4F;  // `normalize_z` in MediaPipe's graph hand_landmark_cpu.

constexpr const char* kFeatures = "model_1/model/global_average_pooling2d/Mean";
constexpr const char* kJointsLayer = "Identity";
constexpr const char* kPresenceLayer =
    "model_1/model/conv_handflag/MatMul;model_1/model/conv_handflag/BiasAdd";

}  // namespace

Landmarker::Landmarker(const std::filesystem::path& weights)
    : network_(weights, kInputSize, cv::BORDER_REPLICATE) {}

Hand Landmarker::Locate(const RgbImage& image, const Region& region) {
  // OpenCV 4.13 loads the bias of a TensorFlow Lite dense layer but does not add it, which moves
  // every joint by a few pixels. So its part ends before the two layers that we need.
  const cv::Mat features = network_.Run(image, region, {kFeatures}).front();
  const Eigen::Matrix<float, 3, Hand::kJoints> joints =
      network_.ApplyDense(kJointsLayer, features).reshaped(3, Hand::kJoints);
  const float presence_logit = network_.ApplyDense(kPresenceLayer, features)[0];

  const Eigen::Affine2f image_from_input = region.ImageFromInput(kInputSize);
  const float depth_scale = region.side_px / kInputSize / kDepthOutputScale;
  Hand hand{.confidence = 1 / (1 + std::exp(-presence_logit))};
  for (int i = 0; i < Hand::kJoints; ++i) {
    hand.joints_px[i] << image_from_input * joints.col(i).head<2>(), joints(2, i) * depth_scale;
  }
  return hand;
}

}  // namespace foodtrack::hands
