#pragma once

#include <openssl/types.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace foodtrack {

struct Checksum {
  std::uintmax_t size_bytes = 0;
  std::string sha256;  ///< Lower-case hexadecimal.
};

/// Takes the checksum of bytes as they pass.
class Hasher {
 public:
  Hasher();
  void Add(std::string_view bytes);
  std::uintmax_t size_bytes() const { return size_bytes_; }
  Checksum Finish();

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_;
  std::uintmax_t size_bytes_ = 0;
};

/// How they differ, such as "has 12 bytes, expected 34"; absent if they do not.
std::optional<std::string> FindDamage(const Checksum& actual, const Checksum& expected);
std::optional<std::string> FindDamage(const std::filesystem::path& file, const Checksum& expected);

}  // namespace foodtrack
