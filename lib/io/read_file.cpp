#include "io/read_file.h"

#include <fstream>

#include "core/fail.h"

namespace foodtrack {

std::string ReadSmallFile(const std::filesystem::path& path) {
  constexpr std::uintmax_t kMaxBytes = 256 << 20;  // Hours of camera poses.
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) Fail(ErrorCode::kBadInput, "{} cannot be read ({})", path.string(), error.message());
  if (size == 0) Fail(ErrorCode::kBadInput, "{} is empty", path.string());
  if (size > kMaxBytes) {
    Fail(ErrorCode::kBadInput, "{} has {} bytes, over the limit of {}", path.string(), size,
         kMaxBytes);
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    Fail(ErrorCode::kBadInput, "{} cannot be read", path.string());
  }
  return bytes;
}

}  // namespace foodtrack
