#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "foodtrack/progress.h"
#include "models/checksum.h"

namespace foodtrack {

/// Creates `destination` only once all of it has arrived and matches `expected`. Throws
/// `ErrorCode::kModelUnavailable`, `kWriteFailed` or `kCancelled`.
void Download(const std::string& url, const Checksum& expected,
              const std::filesystem::path& destination, std::string_view step,
              const ProgressCallback& on_progress);

}  // namespace foodtrack
