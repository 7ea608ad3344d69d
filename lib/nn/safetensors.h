#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <string>

namespace foodtrack::nn {

/// A safetensors file, mapped into memory. Every failure throws `ErrorCode::kModelUnavailable`.
class Safetensors {
 public:
  /// Checks that the header is sound and that the file holds all that it promises.
  explicit Safetensors(std::filesystem::path path);

  /// A view of the file, which it keeps mapped. Writing to it does not change the file.
  at::Tensor Get(const std::string& name) const;
  /// The same, for a tensor that must have this shape.
  at::Tensor Get(const std::string& name, at::IntArrayRef shape) const;

 private:
  [[noreturn]] void Reject(const std::string& reason) const;

  std::filesystem::path path_;
  std::map<std::string, at::Tensor> tensors_;
};

}  // namespace foodtrack::nn
