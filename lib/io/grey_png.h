#pragma once

#include <filesystem>
#include <opencv2/core.hpp>

namespace foodtrack {

/// A grey PNG file of 8 or 16 bits. Throws `ErrorCode::kBadInput` for any other.
cv::Mat ReadGreyPng(const std::filesystem::path& path, int bits);

}  // namespace foodtrack
