#include "hands/network.h"

#include <mutex>
#include <opencv2/imgproc.hpp>
#include <openvino/runtime/core.hpp>

#include "core/fail.h"
#include "core/mat.h"

namespace foodtrack::hands {

struct Network::Compiled {
  std::mutex mutex;
  ov::InferRequest request;
};

Network::Network(const std::filesystem::path& path, int input_size, cv::BorderTypes border)
    : compiled_(std::make_unique<Compiled>()), input_size_(input_size), border_(border) {
  try {
    // Left to itself, OpenVINO would round to bf16 on some processors, and claim every core.
    compiled_->request =
        ov::Core()
            .compile_model(path.string(), "CPU", ov::hint::inference_precision(ov::element::f32),
                           ov::inference_num_threads(1), ov::hint::enable_cpu_pinning(false))
            .create_infer_request();
  } catch (const ov::Exception& error) {
    Fail(ErrorCode::kModelUnavailable, "{} cannot be loaded: {}", path.string(), error.what());
  }
}

Network::~Network() = default;

std::vector<Eigen::VectorXf> Network::Run(const RgbImage& image, const Region& region,
                                          const std::vector<std::string>& outputs) const {
  Eigen::Matrix<float, 2, 3, Eigen::RowMajor> image_from_pixel =
      region.ImageFromInput(input_size_).affine();
  cv::Mat crop;
  cv::warpAffine(AsMat(image), crop, cv::Mat(2, 3, CV_32F, image_from_pixel.data()),
                 {input_size_, input_size_}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, border_);
  try {
    const std::scoped_lock lock(compiled_->mutex);
    ov::InferRequest& request = compiled_->request;
    const cv::Mat input(crop.size(), CV_32FC3, request.get_input_tensor().data<float>());
    crop.convertTo(input, CV_32F, 1.0 / 255);  // [1, y, x, RGB]
    request.infer();
    std::vector<Eigen::VectorXf> results;
    for (const std::string& name : outputs) {
      const ov::Tensor tensor = request.get_tensor(name);
      results.emplace_back(Eigen::VectorXf::Map(tensor.data<const float>(),
                                                static_cast<Eigen::Index>(tensor.get_size())));
    }
    return results;
  } catch (const ov::Exception& error) {
    Fail(ErrorCode::kInternal, "a hand network failed: {}", error.what());
  }
}

}  // namespace foodtrack::hands
