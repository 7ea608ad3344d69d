#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>

namespace foodtrack {

/// Ends the name of a file that `WriteFile` is still filling, as in the Hugging Face cache.
inline constexpr std::string_view kIncompleteEnding = ".incomplete";

/// Lets `write` fill a temporary file beside `path`, then renames it, so that `path` holds either
/// what it held before or the whole new content. If `write` throws, nothing is left behind.
/// Throws `ErrorCode::kWriteFailed`, naming the file and the cause.
void WriteFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

void WriteFile(const std::filesystem::path& path, std::string_view content);

}  // namespace foodtrack
