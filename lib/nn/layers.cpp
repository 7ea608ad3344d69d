#include "nn/layers.h"

#include <ATen/Context.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>

#include <cmath>
#include <optional>

namespace foodtrack::nn {
namespace {

// libtorch sends fp32 products to MKL, which takes twice as long as oneDNN on AMD processors. It
// offers oneDNN's packed, fused layer only as an operator without a C++ declaration.
c10::OperatorHandle FindOperator(const char* name) {
  return c10::Dispatcher::singleton().findSchemaOrThrow(name, "");
}

at::Tensor PackForOneDnn(const at::Tensor& weight) {
  static const c10::OperatorHandle kPack = FindOperator("mkldnn::_reorder_linear_weight");
  constexpr std::int64_t kUsualRows = 512;  // Only a hint for the layout.
  std::vector<c10::IValue> stack = {weight, kUsualRows};
  kPack.callBoxed(stack);
  return stack.front().toTensor();
}

at::Tensor OneDnnLinear(const at::Tensor& x, const at::Tensor& packed_weight,
                        const at::Tensor& bias, Activation activation) {
  static const c10::OperatorHandle kLinear = FindOperator("mkldnn::_linear_pointwise");
  const char* name = activation == Activation::kGelu   ? "gelu"
                     : activation == Activation::kRelu ? "relu"
                                                       : "none";
  std::vector<c10::IValue> stack = {
      x.contiguous(),          packed_weight, bias, name, c10::List<std::optional<at::Scalar>>(),
      /*approximation*/ "none"};
  kLinear.callBoxed(stack);
  return stack.front().toTensor();
}

at::Tensor SplitHeads(const at::Tensor& x, std::int64_t heads) {
  return x.unflatten(2, {heads, -1}).transpose(1, 2).flatten(0, 1).contiguous();  // [B * H, N, D]
}

}  // namespace

Linear::Linear(const Weights& weights, std::int64_t in, std::int64_t out, Activation activation)
    : Linear(weights.Get("weight", {out, in}), weights.Get("bias", {out}), weights.options(),
             activation) {}

Linear::Linear(const at::Tensor& weight, const at::Tensor& bias, const at::TensorOptions& options,
               Activation activation)
    : weight_(weight.to(options).contiguous()), bias_(bias.to(options)), activation_(activation) {
  if (weight_.is_cpu() && at::hasMKLDNN()) weight_ = PackForOneDnn(weight_);
}

Linear Linear::Pointwise(const Weights& weights, std::int64_t in, std::int64_t out) {
  return {weights.Get("weight", {out, in, 1, 1}).flatten(1), weights.Get("bias", {out}),
          weights.options()};
}

at::Tensor Linear::operator()(const at::Tensor& x) const {
  if (weight_.is_mkldnn()) return OneDnnLinear(x, weight_, bias_, activation_);
  const at::Tensor y = at::linear(x, weight_, bias_);
  if (activation_ == Activation::kGelu) return at::gelu(y);
  return activation_ == Activation::kRelu ? y.relu() : y;
}

LayerNorm::LayerNorm(const Weights& weights, std::int64_t channels, double epsilon)
    : weight_(weights.Get("weight", {channels})),
      bias_(weights.Get("bias", {channels})),
      epsilon_(epsilon) {}

at::Tensor LayerNorm::operator()(const at::Tensor& x) const {
  return at::layer_norm(x, weight_.sizes(), weight_, bias_, epsilon_);
}

Conv2d::Conv2d(const Weights& weights, const ConvShape& shape)
    : weight_(
          weights.Get("weight", {shape.out, shape.in / shape.groups, shape.kernel, shape.kernel})
              .contiguous(at::MemoryFormat::ChannelsLast)),
      bias_(weights.Get("bias", {shape.out})),
      shape_(shape) {}

at::Tensor Conv2d::operator()(const at::Tensor& x) const {
  return at::conv2d(x.permute({0, 3, 1, 2}), weight_, bias_, shape_.stride, shape_.padding,
                    /*dilation=*/1, shape_.groups)
      .permute({0, 2, 3, 1});
}

Upscale2x::Upscale2x(const Weights& weights, std::int64_t in, std::int64_t out)
    : to_four_pixels_(weights.Get("weight", {in, out, 2, 2}).permute({2, 3, 1, 0}).flatten(0, 2),
                      weights.Get("bias", {out}).repeat({4}), weights.options()) {}

at::Tensor Upscale2x::operator()(const at::Tensor& x) const {
  const at::Tensor rows = to_four_pixels_(x).unflatten(3, {2, -1});  // [B, H, W, 2, 2 * C]
  return rows.transpose(2, 3).reshape({x.size(0), 2 * x.size(1), 2 * x.size(2), -1});
}

Mlp::Mlp(const Weights& weights, const std::vector<std::int64_t>& widths, Activation activation) {
  const int last = static_cast<int>(widths.size()) - 2;
  layers_.emplace_back(weights / "proj_in", widths[0], widths[1], activation);
  for (int i = 1; i < last; ++i) {
    layers_.emplace_back(weights / "layers" / (i - 1), widths[i], widths[i + 1], activation);
  }
  layers_.emplace_back(weights / "proj_out", widths[last], widths[last + 1]);
}

at::Tensor Mlp::operator()(at::Tensor x) const {
  for (const Linear& layer : layers_) x = layer(x);
  return x;
}

// At these sizes two batched products are three times as fast in bf16 as libtorch's fused kernel.
at::Tensor Attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                  std::int64_t heads) {
  const at::Tensor q = SplitHeads(queries, heads);
  const at::Tensor k = SplitHeads(keys, heads);
  at::Tensor scores = at::empty({q.size(0), q.size(1), k.size(1)}, q.options());
  scores.baddbmm_(q, k.transpose(1, 2), /*beta=*/0, /*alpha=*/1 / std::sqrt(q.size(2)));
  const at::Tensor mixed = scores.softmax(-1).bmm(SplitHeads(values, heads));
  return mixed.unflatten(0, {-1, heads}).transpose(1, 2).flatten(2);
}

}  // namespace foodtrack::nn
