#include "foodtrack/camera.h"

#include <algorithm>

#include "core/fail.h"

namespace foodtrack {

Camera Camera::Guess(int width, int height) {
  // Main cameras of phones film 60 to 70 degrees across the long side.
  return {.width = width,
          .height = height,
          .focal_px = Eigen::Vector2d::Constant(0.8 * std::max(width, height)),
          .centre_px = {(width - 1) / 2.0, (height - 1) / 2.0},
          .focal_is_guess = true};
}

Camera Camera::Cropped(int left, int top, int new_width, int new_height) const {
  return {new_width, new_height, focal_px, centre_px - Eigen::Vector2d(left, top), focal_is_guess};
}

Camera Camera::Resized(int new_width, int new_height) const {
  const Eigen::Array2d factor(static_cast<double>(new_width) / width,
                              static_cast<double>(new_height) / height);
  return {new_width, new_height, focal_px.array() * factor,
          (centre_px.array() + 0.5) * factor - 0.5, focal_is_guess};
}

void Camera::Validate() const {
  if (width <= 0 || height <= 0) {
    Fail(ErrorCode::kBadInput, "the camera's size is {}x{} pixels", width, height);
  }
  // At most 147 degrees across the long side. A crop may span very few.
  const double low = 0.15 * std::max(width, height);
  const double high = 100'000;
  for (const double focal : focal_px) {
    if (!(focal >= low && focal <= high)) {
      Fail(ErrorCode::kBadInput,
           "the focal length is {:g}, but a {}x{} picture needs one of {:.0f} to {:.0f} pixels "
           "(not millimetres)",
           focal, width, height, low, high);
    }
  }
  if (!centre_px.allFinite()) Fail(ErrorCode::kBadInput, "the principal point is not a number");
}

}  // namespace foodtrack
