#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "foodtrack/image.h"
#include "hands/region.h"

namespace foodtrack::hands {

/// A TensorFlow Lite network that looks at a region of a picture, on one thread. Thread-safe.
class Network {
 public:
  Network(const std::filesystem::path& path, int input_size, cv::BorderTypes border);
  ~Network();

  /// The named outputs, flattened.
  std::vector<Eigen::VectorXf> Run(const RgbImage& image, const Region& region,
                                   const std::vector<std::string>& outputs) const;

 private:
  struct Compiled;  // Keeps OpenVINO's headers in one file.
  std::unique_ptr<Compiled> compiled_;
  int input_size_;
  cv::BorderTypes border_;
};

}  // namespace foodtrack::hands
