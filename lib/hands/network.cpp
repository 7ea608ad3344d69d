#include "hands/network.h"

#include <opencv2/imgproc.hpp>

#include "core/fail.h"
#include "core/mat.h"

namespace foodtrack::hands {

Network::Network(const std::filesystem::path& path, int input_size, cv::BorderTypes border)
    : input_size_(input_size), border_(border) {
  try {
    net_ = cv::dnn::readNetFromTFLite(path.string());
  } catch (const cv::Exception& error) {
    Fail(ErrorCode::kModelUnavailable, "{} cannot be loaded: {}", path.string(), error.err);
  }
}

std::vector<cv::Mat> Network::Run(const RgbImage& image, const Region& region,
                                  const std::vector<std::string>& outputs) {
  Eigen::Matrix<float, 2, 3, Eigen::RowMajor> image_from_pixel =
      region.ImageFromInput(input_size_).affine();
  cv::Mat crop;
  cv::warpAffine(AsMat(image), crop, cv::Mat(2, 3, CV_32F, image_from_pixel.data()),
                 {input_size_, input_size_}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, border_);
  net_.setInput(cv::dnn::blobFromImage(crop, 1.0 / 255));
  std::vector<cv::Mat> results;
  net_.forward(results, outputs);
  return results;
}

Eigen::VectorXf Network::ApplyDense(const std::string& layer, const cv::Mat& input) const {
  const cv::Mat weights = net_.getParam(layer, 0);  // [outputs, inputs]
  const cv::Mat bias = net_.getParam(layer, 1);
  return Eigen::MatrixXf::Map(weights.ptr<float>(), weights.cols, weights.rows).transpose() *
             Eigen::VectorXf::Map(input.ptr<float>(), weights.cols) +
         Eigen::VectorXf::Map(bias.ptr<float>(), weights.rows);
}

}  // namespace foodtrack::hands
