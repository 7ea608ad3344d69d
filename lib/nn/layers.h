#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

#include "nn/weights.h"

// Layers for inference. Channels come last throughout, as in [B, H, W, C] or [B, N, C].
namespace foodtrack::nn {

enum class Activation { kNone, kRelu, kGelu };

/// A matrix product, a bias and an activation, which oneDNN does in one pass on a CPU.
class Linear {
 public:
  Linear(const Weights& weights, std::int64_t in, std::int64_t out,
         Activation activation = Activation::kNone);
  /// `weight` is [out, in].
  Linear(const at::Tensor& weight, const at::Tensor& bias, const at::TensorOptions& options,
         Activation activation = Activation::kNone);
  /// From the weights of a 1x1 convolution.
  static Linear Pointwise(const Weights& weights, std::int64_t in, std::int64_t out);

  at::Tensor operator()(const at::Tensor& x) const;

 private:
  at::Tensor weight_;
  at::Tensor bias_;
  Activation activation_;
};

class LayerNorm {
 public:
  LayerNorm(const Weights& weights, std::int64_t channels, double epsilon);
  at::Tensor operator()(const at::Tensor& x) const;

 private:
  at::Tensor weight_;
  at::Tensor bias_;
  double epsilon_;
};

struct ConvShape {
  std::int64_t in = 0;
  std::int64_t out = 0;
  std::int64_t kernel = 1;
  std::int64_t stride = 1;
  std::int64_t padding = 0;
  std::int64_t groups = 1;
};

class Conv2d {
 public:
  Conv2d(const Weights& weights, const ConvShape& shape);
  at::Tensor operator()(const at::Tensor& x) const;

 private:
  at::Tensor weight_;
  at::Tensor bias_;
  ConvShape shape_;
};

/// A transposed convolution of kernel and stride 2, which doubles the height and the width.
class Upscale2x {
 public:
  Upscale2x(const Weights& weights, std::int64_t in, std::int64_t out);
  at::Tensor operator()(const at::Tensor& x) const;

 private:
  Linear to_four_pixels_;
};

/// Linear layers named `proj_in`, `layers.N` and `proj_out`, with an activation between them.
class Mlp {
 public:
  /// `widths` runs from the input's to the output's.
  Mlp(const Weights& weights, const std::vector<std::int64_t>& widths, Activation activation);
  at::Tensor operator()(at::Tensor x) const;

 private:
  std::vector<Linear> layers_;
};

/// Attention of [B, Q, C] queries to [B, K, C] keys, giving [B, Q, V] from [B, K, V] values.
at::Tensor Attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                  std::int64_t heads);

}  // namespace foodtrack::nn
