#pragma once

#include <memory>
#include <opencv2/core.hpp>

#include "foodtrack/image.h"

namespace foodtrack {

/// A view that does not own the pixels: keep the image alive, and write only to one of your own.
template <typename T, int Channels>
cv::Mat AsMat(const Image<T, Channels>& image) {
  if (image.empty()) return {};
  return {image.height(), image.width(), CV_MAKETYPE(cv::DataType<T>::depth, Channels),
          const_cast<T*>(image.row(0)), static_cast<std::size_t>(image.stride()) * sizeof(T)};
}

/// Shares the pixels of a matrix that owns them, as in `AsImage<RgbImage>(mat)`.
template <typename ImageType>
ImageType AsImage(const cv::Mat& mat) {
  using T = std::remove_reference_t<decltype(*ImageType().row(0))>;
  const auto owner = std::make_shared<cv::Mat>(mat);
  return {std::shared_ptr<T>(owner, owner->ptr<T>()), mat.cols, mat.rows,
          static_cast<std::ptrdiff_t>(mat.step1())};
}

}  // namespace foodtrack
