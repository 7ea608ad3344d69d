#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <string>

namespace foodtrack {

/// The file's ending in lower case, without the dot.
inline std::string FormatOf(const std::filesystem::path& path) {
  std::string ending = path.extension().string().erase(0, 1);
  std::ranges::transform(ending, ending.begin(), [](unsigned char c) { return std::tolower(c); });
  return ending;
}

}  // namespace foodtrack
