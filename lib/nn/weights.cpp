#include "nn/weights.h"

#include <ATen/Context.h>
#include <ATen/cpu/Utils.h>

#include "foodtrack/error.h"

namespace foodtrack::nn {

at::TensorOptions FastestOptions(const ModelOptions& models) {
  if (models.device == Device::kCuda) {
    if (!at::hasCUDA()) {
      throw Error(ErrorCode::kBadInput,
                  "the device is cuda, but this libtorch has no CUDA or finds no GPU; use cpu");
    }
    return at::TensorOptions(at::kCUDA).dtype(at::kFloat);
  }
  const bool has_bf16 = at::hasMKLDNN() && at::cpu::is_avx512_bf16_supported();
  return at::TensorOptions(at::kCPU).dtype(models.allow_bf16 && has_bf16 ? at::kBFloat16
                                                                         : at::kFloat);
}

Weights Weights::operator/(const std::string& name) const {
  Weights scope = *this;
  scope.prefix_ += name + ".";
  return scope;
}

at::Tensor Weights::Get(const std::string& name, at::IntArrayRef shape) const {
  return file_->Get(prefix_ + name, shape).to(options_, /*non_blocking=*/false, /*copy=*/true);
}

at::Tensor Weights::GetExact(const std::string& name, at::IntArrayRef shape) const {
  return file_->Get(prefix_ + name, shape).to(at::kFloat, /*non_blocking=*/false, /*copy=*/true);
}

}  // namespace foodtrack::nn
