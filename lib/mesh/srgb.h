#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

// A colour channel as files hold it: from 0 to 1, in sRGB or, for glTF, in linear light.
namespace foodtrack {

inline float ToFileChannel(std::uint8_t srgb, bool linear) {
  const double value = srgb / 255.0;
  if (!linear) return value;
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

inline std::uint8_t FromFileChannel(double value, bool linear) {
  if (linear) value = value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
  return std::lround(255 * std::clamp(value, 0.0, 1.0));
}

}  // namespace foodtrack
