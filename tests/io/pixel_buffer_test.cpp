#include "foodtrack/pixel_buffer.h"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <vector>

#include "support/refusal.h"

namespace foodtrack {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Rgb = std::array<int, 3>;
using testing::ElementsAre;

Rgb At(const RgbImage& image, int x, int y) {
  return {image.at(x, y, 0), image.at(x, y, 1), image.at(x, y, 2)};
}

TEST(ToRgb, ReadsEachOrderOfBytesAndSkipsPadding) {
  const std::pair<PixelFormat, Bytes> cases[] = {
      {PixelFormat::kRgb, {1, 2, 3, 99, 99, 4, 5, 6}},
      {PixelFormat::kBgr, {3, 2, 1, 99, 99, 6, 5, 4}},
      {PixelFormat::kRgba, {1, 2, 3, 0, 99, 4, 5, 6, 128}},
      {PixelFormat::kBgra, {3, 2, 1, 0, 99, 6, 5, 4, 128}}};
  for (const auto& [format, bytes] : cases) {
    const RgbImage image = ToRgb({format, 1, 2, bytes.data(), 5});
    EXPECT_THAT(At(image, 0, 0), ElementsAre(1, 2, 3));
    EXPECT_THAT(At(image, 0, 1), ElementsAre(4, 5, 6));
  }
  const Bytes grey = {7, 250};
  EXPECT_THAT(At(ToRgb({PixelFormat::kGrey, 2, 1, grey.data(), 2}), 1, 0),
              ElementsAre(250, 250, 250));
}

TEST(ToRgb, OwnsItsPixels) {
  Bytes bytes = {1, 2, 3};
  const RgbImage image = ToRgb({PixelFormat::kRgb, 1, 1, bytes.data(), 3});
  bytes[0] = 9;
  EXPECT_THAT(At(image, 0, 0), ElementsAre(1, 2, 3));
}

// Y, Cb and Cr from the standards' weights of red and blue.
std::array<std::uint8_t, 3> Encode(const Rgb& rgb, YuvMatrix matrix, YuvRange range) {
  constexpr double kWeights[][2] = {{0.2126, 0.0722}, {0.299, 0.114}, {0.2627, 0.0593}};
  const auto [red, blue] = kWeights[static_cast<int>(matrix)];
  const double y = red * rgb[0] + (1 - red - blue) * rgb[1] + blue * rgb[2];
  const bool full = range == YuvRange::kFull;
  const double gain = full ? 0.5 : 112.0 / 255;
  const auto byte = [](double value) { return static_cast<std::uint8_t>(std::lround(value)); };
  return {byte(full ? y : 16 + y * 219 / 255), byte(128 + gain * (rgb[2] - y) / (1 - blue)),
          byte(128 + gain * (rgb[0] - y) / (1 - red))};
}

TEST(ToRgb, DecodesEachMatrixAndRangeAtAnOddSize) {
  constexpr Rgb kTop = {230, 60, 20}, kBottom = {20, 200, 110};
  constexpr int kWidth = 33, kHeight = 31, kStride = 40;
  for (const PixelFormat format : {PixelFormat::kNv12, PixelFormat::kNv21}) {
    for (const YuvMatrix matrix : {YuvMatrix::kBt709, YuvMatrix::kBt601, YuvMatrix::kBt2020}) {
      for (const YuvRange range : {YuvRange::kVideo, YuvRange::kFull}) {
        Bytes luma(kStride * kHeight), chroma(2 * kStride * 16);
        for (int y = 0; y < kHeight; ++y) {
          const auto yuv = Encode(y < 16 ? kTop : kBottom, matrix, range);
          for (int x = 0; x <= kWidth; ++x) {
            luma[y * kStride + x] = yuv[0];
            chroma[y / 2 * 2 * kStride + x] = yuv[1 + (x + (format == PixelFormat::kNv21)) % 2];
          }
        }
        const RgbImage image = ToRgb({format, kWidth, kHeight, luma.data(), kStride, chroma.data(),
                                      2 * kStride, matrix, range});
        for (int channel = 0; channel < 3; ++channel) {
          EXPECT_NEAR(image.at(0, 0, channel), kTop[channel], 3);
          EXPECT_NEAR(image.at(kWidth - 1, kHeight - 1, channel), kBottom[channel], 3);
        }
      }
    }
  }
}

TEST(ToRgb, RefusesWhatCannotBeAPicture) {
  const Bytes bytes(64);
  const std::uint8_t* data = bytes.data();
  const std::pair<PixelBuffer, const char*> cases[] = {
      {{PixelFormat::kRgb, 0, 2, data, 6}, "0x2"},
      {{PixelFormat::kRgb, 9000, 9000, data, 27000}, "9000x9000"},
      {{PixelFormat::kRgb, 2, 2, nullptr, 6}, "no data"},
      {{PixelFormat::kBgra, 2, 2, data, 6}, "stride of 6 bytes, but a row takes 8"},
      {{PixelFormat::kNv12, 2, 2, data, 2}, "no chroma"},
      {{PixelFormat::kNv12, 3, 2, data, 3, data, 3}, "a row takes 4"}};
  for (const auto& [buffer, cause] : cases) {
    EXPECT_THAT([&] { ToRgb(buffer); }, IsRefusedWith(cause));
  }
}

}  // namespace
}  // namespace foodtrack
