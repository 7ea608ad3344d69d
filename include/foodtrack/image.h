#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace foodtrack {

/// Rows of interleaved pixels. Copies are cheap and share the pixels, so nobody writes to an image
/// after handing it on.
template <typename T, int Channels>
class Image {
 public:
  Image() = default;

  /// Allocates an image of zeros.
  Image(int width, int height)
      : width_(width), height_(height), stride_(std::ptrdiff_t{width} * Channels) {
    const auto storage = std::make_shared<T[]>(stride_ * height);
    pixels_ = std::shared_ptr<T>(storage, storage.get());
  }

  /// Wraps pixels that `pixels` keeps alive. `stride` counts elements of T from row to row.
  Image(std::shared_ptr<T> pixels, int width, int height, std::ptrdiff_t stride)
      : pixels_(std::move(pixels)), width_(width), height_(height), stride_(stride) {}

  bool empty() const { return width_ <= 0 || height_ <= 0; }
  int width() const { return width_; }
  int height() const { return height_; }
  std::ptrdiff_t stride() const { return stride_; }

  T* row(int y) { return pixels_.get() + y * stride_; }
  const T* row(int y) const { return pixels_.get() + y * stride_; }
  T& at(int x, int y, int channel = 0) { return row(y)[x * Channels + channel]; }
  const T& at(int x, int y, int channel = 0) const { return row(y)[x * Channels + channel]; }

 private:
  std::shared_ptr<T> pixels_;
  int width_ = 0;
  int height_ = 0;
  std::ptrdiff_t stride_ = 0;
};

using RgbImage = Image<std::uint8_t, 3>;  ///< sRGB, red first.
using FloatImage = Image<float, 1>;
using LabelImage = Image<std::uint8_t, 1>;  ///< A `Label` for each pixel.

enum Label : std::uint8_t {
  kBackground = 0,  ///< The food is certainly not along this ray.
  kFood = 1,
  kHand = 2,  ///< A hand, or anything else that may hide the food: unknown, never absent.
};

}  // namespace foodtrack
