#pragma once

#include <filesystem>
#include <string>

namespace foodtrack {

/// All the bytes of a small file. Throws `ErrorCode::kBadInput` if it is unreadable or empty.
std::string ReadSmallFile(const std::filesystem::path& path);

}  // namespace foodtrack
