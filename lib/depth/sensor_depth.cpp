#include <limits>

#include "core/mat.h"
#include "foodtrack/depth_estimator.h"
#include "view/pixels.h"

namespace foodtrack {
namespace {

// A phone's sensor smears depth across edges by about this many of its own pixels.
constexpr int kSmearPx = 2;
constexpr float kMinConfidence = 0.5F;

DepthMap OnFood(const DepthMap& map, const Frame& frame) {
  cv::Mat food(map.depth.height(), map.depth.width(), CV_8U);
  for (int y = 0; y < food.rows; ++y) {
    for (int x = 0; x < food.cols; ++x) {
      const Eigen::Vector2d pixel = frame.camera.Project(map.camera.Unproject({x, y}));
      food.at<std::uint8_t>(y, x) = LabelAt(frame, pixel) == kFood ? 255 : 0;
    }
  }
  cv::Mat trusted = Eroded(food, kSmearPx);
  if (!map.confidence.empty()) trusted &= AsMat(map.confidence) >= kMinConfidence;
  cv::Mat depth = AsMat(map.depth).clone();
  trusted &= (depth > 0) & (depth < std::numeric_limits<float>::max());
  depth.setTo(std::numeric_limits<float>::quiet_NaN(), ~trusted);
  return {map.camera, AsImage<FloatImage>(depth), map.confidence, map.unit};
}

class SensorDepth final : public DepthEstimator {
 public:
  std::vector<std::optional<DepthMap>> Estimate(std::span<const Keyframe> window) const override {
    std::vector<std::optional<DepthMap>> depths;
    for (const Keyframe& keyframe : window) {
      const Frame& frame = keyframe.frame;
      depths.push_back(frame.depth && frame.mask ? OnFood(*frame.depth, frame) : frame.depth);
    }
    return depths;
  }
};

}  // namespace

std::shared_ptr<DepthEstimator> CreateSensorDepth() { return std::make_shared<SensorDepth>(); }

}  // namespace foodtrack
