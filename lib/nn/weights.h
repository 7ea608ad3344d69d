#pragma once

#include <ATen/core/Tensor.h>

#include <string>

#include "foodtrack/models.h"
#include "nn/safetensors.h"

namespace foodtrack::nn {

/// Where networks run: in bf16 where that is allowed and faster, otherwise in fp32. Throws
/// `ErrorCode::kBadInput` if libtorch cannot use the device.
at::TensorOptions FastestOptions(const ModelOptions& models);

/// The tensors of a file under one prefix of their names, and where the network will run. Borrows
/// the file.
class Weights {
 public:
  Weights(const Safetensors& file, at::TensorOptions options) : file_(&file), options_(options) {}

  /// The scope one level down: `weights / "blocks" / 3`.
  Weights operator/(const std::string& name) const;
  Weights operator/(int index) const { return *this / std::to_string(index); }

  /// A tensor of this shape, on the network's device and in its type.
  at::Tensor Get(const std::string& name, at::IntArrayRef shape) const;
  /// The same in fp32 on the CPU, for what is computed once while loading.
  at::Tensor GetExact(const std::string& name, at::IntArrayRef shape) const;

  const at::TensorOptions& options() const { return options_; }

 private:
  const Safetensors* file_;
  at::TensorOptions options_;
  std::string prefix_;
};

}  // namespace foodtrack::nn
