#pragma once

#include <filesystem>
#include <opencv2/dnn/dnn.hpp>
#include <string>
#include <vector>

#include "foodtrack/image.h"
#include "hands/region.h"

namespace foodtrack::hands {

/// A TensorFlow Lite network that looks at a region of a picture. It keeps its activations, so one
/// thread may use it at a time.
class Network {
 public:
  Network(const std::filesystem::path& path, int input_size, cv::BorderTypes border);

  /// The named outputs, valid until the next call.
  std::vector<cv::Mat> Run(const RgbImage& image, const Region& region,
                           const std::vector<std::string>& outputs);

  /// The weights and the bias of the named fully connected layer, applied to its input.
  Eigen::VectorXf ApplyDense(const std::string& layer, const cv::Mat& input) const;

 private:
  cv::dnn::Net net_;
  int input_size_;
  cv::BorderTypes border_;
};

}  // namespace foodtrack::hands
