#include "foodtrack/pixel_buffer.h"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "io/ffmpeg.h"

namespace foodtrack {
namespace {

// In the order of our enumerations.
constexpr std::array kFormats = {AV_PIX_FMT_RGB24, AV_PIX_FMT_BGR24, AV_PIX_FMT_RGBA,
                                 AV_PIX_FMT_BGRA,  AV_PIX_FMT_GRAY8, AV_PIX_FMT_NV12,
                                 AV_PIX_FMT_NV21};
constexpr std::array kMatrices = {AVCOL_SPC_BT709, AVCOL_SPC_SMPTE170M, AVCOL_SPC_BT2020_NCL};
constexpr std::array kRanges = {AVCOL_RANGE_MPEG, AVCOL_RANGE_JPEG};

template <typename Table, typename Enum>
auto LookUp(const Table& table, Enum value, std::string_view name) {
  if (static_cast<std::size_t>(value) >= table.size()) {
    Fail(ErrorCode::kBadInput, "the picture's {} is {}, which is unknown", name,
         static_cast<int>(value));
  }
  return table[static_cast<std::size_t>(value)];
}

void CheckPlane(std::string_view name, const std::uint8_t* data, std::ptrdiff_t stride,
                int row_bytes) {
  if (data == nullptr) Fail(ErrorCode::kBadInput, "the picture has no {}", name);
  if (stride < row_bytes) {
    Fail(ErrorCode::kBadInput, "the picture's {} has a stride of {} bytes, but a row takes {}",
         name, stride, row_bytes);
  }
}

ffmpeg::Owned<AVFrame> NewPicture(AVPixelFormat format, int width, int height) {
  auto picture = ffmpeg::Own(av_frame_alloc());
  picture->format = format;
  picture->width = width;
  picture->height = height;
  if (av_frame_get_buffer(picture.get(), 0) < 0) throw std::bad_alloc();
  return picture;
}

// The scaler reads past the end of a plane, which only FFmpeg's own buffers allow.
ffmpeg::Owned<AVFrame> PaddedCopy(const PixelBuffer& buffer) {
  const AVPixelFormat format = LookUp(kFormats, buffer.format, "format");
  const int width = buffer.width, height = buffer.height;
  if (width <= 0 || height <= 0 || std::int64_t{width} * height > kMaxPixels ||
      av_image_check_size(width, height, 0, nullptr) < 0) {
    Fail(ErrorCode::kBadInput, "the picture is {}x{}, but must have from 1 to {} pixels", width,
         height, kMaxPixels);
  }
  CheckPlane("data", buffer.data, buffer.stride, av_image_get_linesize(format, width, 0));
  auto picture = NewPicture(format, width, height);
  if (av_pix_fmt_count_planes(format) == 2) {
    CheckPlane("chroma plane", buffer.chroma, buffer.chroma_stride,
               av_image_get_linesize(format, width, 1));
    picture->colorspace = LookUp(kMatrices, buffer.matrix, "matrix");
    picture->color_range = LookUp(kRanges, buffer.range, "range");
  }
  const std::array<const std::uint8_t*, 4> planes = {buffer.data, buffer.chroma};
  const std::array<std::ptrdiff_t, 4> strides = {buffer.stride, buffer.chroma_stride};
  for (int i = 0; i < av_pix_fmt_count_planes(format); ++i) {
    const int row_bytes = av_image_get_linesize(format, width, i);
    for (int y = 0; y < (i == 0 ? height : (height + 1) / 2); ++y) {
      std::copy_n(planes[i] + y * strides[i], row_bytes,
                  picture->data[i] + y * picture->linesize[i]);
    }
  }
  return picture;
}

}  // namespace

RgbImage ToRgb(const PixelBuffer& buffer) {
  ffmpeg::Silence();
  std::shared_ptr<AVFrame> picture = PaddedCopy(buffer);
  if (buffer.format != PixelFormat::kRgb) {
    auto rgb = NewPicture(AV_PIX_FMT_RGB24, buffer.width, buffer.height);
    const auto scaler = ffmpeg::Own(sws_alloc_context());
    if (sws_scale_frame(scaler.get(), rgb.get(), picture.get()) < 0) {
      Fail(ErrorCode::kBadInput, "a picture of {}x{} cannot be converted to RGB", buffer.width,
           buffer.height);
    }
    picture = std::move(rgb);
  }
  return {{picture, picture->data[0]}, picture->width, picture->height, picture->linesize[0]};
}

}  // namespace foodtrack
