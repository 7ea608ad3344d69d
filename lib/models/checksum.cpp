#include "models/checksum.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <fstream>

#include "core/fail.h"

namespace foodtrack {

Hasher::Hasher() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1) {
    Fail(ErrorCode::kInternal, "OpenSSL offers no SHA-256");
  }
}

void Hasher::Add(std::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
  size_bytes_ += bytes.size();
}

Checksum Hasher::Finish() {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
  return {size_bytes_, fmt::format("{:02x}", fmt::join(digest, ""))};
}

std::optional<std::string> FindDamage(const Checksum& actual, const Checksum& expected) {
  if (actual.size_bytes != expected.size_bytes) {
    return fmt::format("has {} bytes, expected {}", actual.size_bytes, expected.size_bytes);
  }
  if (actual.sha256 != expected.sha256) {
    return fmt::format("has SHA-256 {}, expected {}", actual.sha256, expected.sha256);
  }
  return std::nullopt;
}

std::optional<std::string> FindDamage(const std::filesystem::path& file, const Checksum& expected) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return "cannot be read";
  Hasher hasher;
  std::string block(1 << 20, '\0');
  while (stream) {
    stream.read(block.data(), block.size());
    hasher.Add(std::string_view(block).substr(0, stream.gcount()));
  }
  return FindDamage(hasher.Finish(), expected);
}

}  // namespace foodtrack
