#include "core/write_file.h"

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "core/fail.h"

namespace foodtrack {

namespace fs = std::filesystem;

void WriteFile(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  fs::path temporary = path;
  temporary += fmt::format(".{:08x}{}", std::random_device()(), kIncompleteEnding);
  try {
    std::ofstream file(temporary, std::ios::binary);
    if (file) write(file);
    if (file) file.close();
    std::error_code error(errno != 0 ? errno : EIO, std::generic_category());
    if (file) fs::rename(temporary, path, error);
    if (error) Fail(ErrorCode::kWriteFailed, "cannot write {}: {}", path.string(), error.message());
  } catch (...) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw;
  }
}

void WriteFile(const fs::path& path, std::string_view content) {
  WriteFile(path, [&](std::ostream& file) { file << content; });
}

}  // namespace foodtrack
