#pragma once

#include <cstddef>
#include <cstdint>

#include "foodtrack/export.h"
#include "foodtrack/image.h"

namespace foodtrack {

/// The most that a picture may have: twice those of 8K video.
constexpr std::int64_t kMaxPixels = std::int64_t{8192} * 8192;

/// Eight bits to a sample, named in the order of their bytes in memory. Alpha is ignored.
enum class PixelFormat {
  kRgb,
  kBgr,
  kRgba,
  kBgra,
  kGrey,
  kNv12,  ///< A plane of Y, and one of interleaved Cb and Cr at half the size, rounded up.
  kNv21,  ///< As `kNv12`, with Cr first.
};

enum class YuvMatrix { kBt709, kBt601, kBt2020 };

enum class YuvRange {
  kVideo,  ///< Y runs from 16 to 235.
  kFull,   ///< Y runs from 0 to 255.
};

/// A picture in the caller's memory, as a camera delivers it. Strides count bytes from row to row.
struct PixelBuffer {
  PixelFormat format = PixelFormat::kRgb;
  int width = 0;
  int height = 0;
  const std::uint8_t* data = nullptr;  ///< The pixels, or their Y plane.
  std::ptrdiff_t stride = 0;
  // The rest is read only for `kNv12` and `kNv21`.
  const std::uint8_t* chroma = nullptr;
  std::ptrdiff_t chroma_stride = 0;
  YuvMatrix matrix = YuvMatrix::kBt709;
  YuvRange range = YuvRange::kVideo;
};

/// A copy that owns its pixels. Reads no byte past the end of a row. Throws `ErrorCode::kBadInput`
/// for a missing plane, a stride shorter than a row, or more than `kMaxPixels`. Thread-safe.
FOODTRACK_EXPORT RgbImage ToRgb(const PixelBuffer& buffer);

}  // namespace foodtrack
