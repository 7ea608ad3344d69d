#include "pictures.h"

#include <cstring>

#include "arguments.h"
#include "foodtrack/pixel_buffer.h"

namespace foodtrack::capi {
namespace {

static_assert(FT_PIXEL_NV21 == static_cast<int>(PixelFormat::kNv21));
static_assert(FT_YUV_BT2020 == static_cast<int>(YuvMatrix::kBt2020));
static_assert(FT_DEPTH_RELATIVE == static_cast<int>(DepthUnit::kRelative));
static_assert(FT_LABEL_FOOD == int{kFood} && FT_LABEL_HAND == int{kHand});

template <typename T>
Image<T, 1> CopyPlane(const T* data, int width, int height, std::size_t stride,
                      std::string_view name) {
  if (width <= 0 || height <= 0 || std::int64_t{width} * height > kMaxPixels) {
    Refuse("{} is {}x{}, but must have from 1 to {} pixels", name, width, height, kMaxPixels);
  }
  Require(data, name);
  const auto row_bytes = static_cast<std::ptrdiff_t>(width * sizeof(T));
  if (const auto step = static_cast<std::ptrdiff_t>(stride); step < row_bytes) {
    Refuse("{} has a stride of {} bytes, but a row takes {}", name, step, row_bytes);
  }
  Image<T, 1> plane(width, height);
  for (int y = 0; y < height; ++y) {
    std::memcpy(plane.row(y), reinterpret_cast<const char*>(data) + y * stride, row_bytes);
  }
  return plane;
}

template <typename T, int Channels>
std::size_t StrideBytes(const Image<T, Channels>& image) {
  return image.stride() * sizeof(T);
}

}  // namespace

RgbImage From(const ft_image* image) {
  const ft_image given = Read(image, "image");
  return ToRgb({.format = ToEnum(given.format, PixelFormat::kNv21, "image->format"),
                .width = given.width,
                .height = given.height,
                .data = given.data,
                .stride = static_cast<std::ptrdiff_t>(given.stride),
                .chroma = given.chroma,
                .chroma_stride = static_cast<std::ptrdiff_t>(given.chroma_stride),
                .matrix = ToEnum(given.matrix, YuvMatrix::kBt2020, "image->matrix"),
                .range = given.full_range != 0 ? YuvRange::kFull : YuvRange::kVideo});
}

Camera From(const ft_camera* camera, int width, int height) {
  const ft_camera given = Read(camera, "camera");
  Camera result{width, height, Eigen::Vector2d(given.focal_px), Eigen::Vector2d(given.centre_px),
                given.focal_is_guess != 0};
  result.Validate();
  return result;
}

Mask From(const ft_mask* mask) {
  const ft_mask given = Read(mask, "mask");
  return {CopyPlane(given.data, given.width, given.height, given.stride, "mask->data"),
          given.is_interpolated != 0};
}

DepthMap From(const ft_depth* depth, const ft_camera* camera, const Camera* frame_camera) {
  const ft_depth given = Read(depth, "depth");
  const int width = given.width, height = given.height;
  DepthMap map{.depth = CopyPlane(given.data, width, height, given.stride, "depth->data"),
               .unit = ToEnum(given.unit, DepthUnit::kRelative, "depth->unit")};
  if (given.confidence != nullptr) {
    map.confidence =
        CopyPlane(given.confidence, width, height, given.confidence_stride, "depth->confidence");
  }
  map.camera = camera == nullptr && frame_camera != nullptr ? frame_camera->Resized(width, height)
                                                            : From(camera, width, height);
  return map;
}

ft_image ViewOf(const RgbImage& image) {
  return {.width = image.width(),
          .height = image.height(),
          .data = image.row(0),
          .stride = StrideBytes(image),
          .format = FT_PIXEL_RGB};
}

ft_camera ViewOf(const Camera& camera) {
  return {.focal_px = {camera.focal_px.x(), camera.focal_px.y()},
          .centre_px = {camera.centre_px.x(), camera.centre_px.y()},
          .focal_is_guess = camera.focal_is_guess};
}

ft_mask ViewOf(const Mask& mask) {
  return {.width = mask.labels.width(),
          .height = mask.labels.height(),
          .data = mask.labels.row(0),
          .stride = StrideBytes(mask.labels),
          .is_interpolated = mask.is_interpolated};
}

ft_depth ViewOf(const DepthMap& map) {
  return {.width = map.depth.width(),
          .height = map.depth.height(),
          .data = map.depth.row(0),
          .stride = StrideBytes(map.depth),
          .confidence = map.confidence.empty() ? nullptr : map.confidence.row(0),
          .confidence_stride = StrideBytes(map.confidence),
          .unit = static_cast<ft_depth_unit>(map.unit)};
}

}  // namespace foodtrack::capi
