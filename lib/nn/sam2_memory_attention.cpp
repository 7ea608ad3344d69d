#include "nn/sam2_memory_attention.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/ones_like.h>
#include <ATen/ops/polar.h>
#include <ATen/ops/pow.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/upsample_bilinear2d.h>
#include <ATen/ops/view_as_complex.h>
#include <ATen/ops/view_as_real.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "nn/sam2_image_encoder.h"
#include "nn/sam2_memory_encoder.h"

namespace foodtrack::nn {
namespace {

constexpr std::int64_t kWidth = kSam2Width;
constexpr double kNormEpsilon = 1e-5;
constexpr int kOldestMemory = 6;  // The code after its own marks a prompted frame.
constexpr int kOldestPointer = 15;

/// The transformer's usual series, from 1 down toward 1 / 10000.
at::Tensor Frequencies(std::int64_t count) {
  return at::pow(10000.0, -at::arange(count, at::kFloat) / count);
}

/// Joins a [side, C] code for rows with one for columns, giving [side^2, 2 C] in the order given.
at::Tensor OverGrid(const at::Tensor& code, bool rows_first) {
  const at::Tensor rows = code.repeat_interleave(code.size(0), 0);
  const at::Tensor columns = code.repeat({code.size(0), 1});
  return rows_first ? at::cat({rows, columns}, 1) : at::cat({columns, rows}, 1);
}

at::Tensor SinePositions(std::int64_t side, std::int64_t width) {
  const at::Tensor places = (at::arange(side, at::kFloat) + 1) * (2 * std::numbers::pi / side);
  const at::Tensor angles = places.outer(Frequencies(width / 4));
  return OverGrid(at::stack({angles.sin(), angles.cos()}, 2).flatten(1), /*rows_first=*/true);
}

/// Rotary positions: a complex factor for each token and each pair of channels.
at::Tensor Rotations(std::int64_t side) {
  const at::Tensor angles = at::arange(side, at::kFloat).outer(Frequencies(kWidth / 4));
  return OverGrid(at::polar(at::ones_like(angles), angles), /*rows_first=*/false);
}

/// [1, N, C] tokens on a square grid, as `count` on another.
at::Tensor Resampled(const at::Tensor& tokens, std::int64_t count) {
  if (tokens.size(1) == count) return tokens;
  const std::int64_t from = std::lround(std::sqrt(tokens.size(1)));
  const std::int64_t to = std::lround(std::sqrt(count));
  const at::Tensor planes = tokens.transpose(1, 2).unflatten(2, {from, from});
  return at::upsample_bilinear2d(planes, {to, to}, /*align_corners=*/false)
      .flatten(2)
      .transpose(1, 2);
}

}  // namespace

Sam2MemoryAttention::Projections::Projections(const Weights& weights, std::int64_t source_width)
    : query(weights / "q_proj", kWidth, kWidth),
      key(weights / "k_proj", source_width, kWidth),
      value(weights / "v_proj", source_width, kWidth),
      out(weights / "o_proj", kWidth, kWidth) {}

Sam2MemoryAttention::Layer::Layer(const Weights& weights)
    : self(weights / "self_attn", kWidth),
      cross(weights / "cross_attn_image", kSam2MemoryWidth),
      widen(weights / "linear1", kWidth, 2048, Activation::kRelu),
      narrow(weights / "linear2", 2048, kWidth),
      norm1(weights / "layer_norm1", kWidth, kNormEpsilon),
      norm2(weights / "layer_norm2", kWidth, kNormEpsilon),
      norm3(weights / "layer_norm3", kWidth, kNormEpsilon) {}

Sam2MemoryAttention::Sam2MemoryAttention(const Weights& model, std::int64_t image_size)
    : last_norm_(model / "memory_attention.layer_norm", kWidth, kNormEpsilon),
      image_positions_((0.1 * SinePositions(image_size / 16, kWidth)).to(model.options())),
      memory_positions_(SinePositions(image_size / 16, kSam2MemoryWidth).to(model.options())),
      memory_ages_(model.Get("memory_temporal_positional_encoding",
                             {kOldestMemory + 1, 1, 1, kSam2MemoryWidth})),
      pointer_age_(model / "temporal_positional_encoding_projection_layer", kWidth,
                   kSam2MemoryWidth),
      rotations_(Rotations(image_size / 16).to(model.options().device())) {
  for (int i = 0; i < 4; ++i) layers_.emplace_back(model / "memory_attention.layers" / i);
}

at::Tensor Sam2MemoryAttention::operator()(const at::Tensor& coarse,
                                           std::span<const Sam2Recollection> past) const {
  const Bank bank = Gather(past);
  at::Tensor x = coarse.flatten(1, 2) + image_positions_;
  for (const Layer& layer : layers_) {
    const at::Tensor y = layer.norm1(x);
    x += layer.self.out(Attend(Rotate(layer.self.query(y)), Rotate(layer.self.key(y)),
                               layer.self.value(y), /*heads=*/1));

    const at::Tensor keys = layer.cross.key(bank.keys);
    const at::Tensor spatial_keys = keys.narrow(1, 0, bank.spatial_tokens);
    spatial_keys.copy_(Rotate(spatial_keys));
    // Attention weights sum to one, so values can be widened after they are mixed, at less cost.
    x += layer.cross.out(layer.cross.value(
        Attend(Rotate(layer.cross.query(layer.norm2(x))), keys, bank.values, /*heads=*/1)));

    x += layer.narrow(layer.widen(layer.norm3(x)));
  }
  return last_norm_(x).view_as(coarse);
}

Sam2MemoryAttention::Bank Sam2MemoryAttention::Gather(
    std::span<const Sam2Recollection> past) const {
  std::vector<at::Tensor> keys;
  std::vector<at::Tensor> values;
  for (const auto& [memory, age, is_prompted] : past) {
    const int code = is_prompted ? kOldestMemory : std::min(age, kOldestMemory) - 1;
    values.push_back(Resampled(memory.tokens, rotations_.size(0)));
    keys.push_back(values.back() + (memory_positions_ + memory_ages_[code]));
  }
  for (const auto& [memory, age, is_prompted] : past) {
    const at::Tensor angles =
        Frequencies(kWidth / 2).unsqueeze(0) * std::min(age, kOldestPointer) / kOldestPointer;
    const at::Tensor code = at::cat({angles.sin(), angles.cos()}, 1).to(memory.pointer.options());
    values.push_back(memory.pointer.view({1, -1, kSam2MemoryWidth}));
    keys.push_back(values.back() + pointer_age_(code));
  }
  return {at::cat(keys, 1), at::cat(values, 1), std::ssize(past) * rotations_.size(0)};
}

at::Tensor Sam2MemoryAttention::Rotate(const at::Tensor& tokens) const {
  const at::Tensor pairs = at::view_as_complex(
      tokens.to(at::kFloat).reshape({-1, rotations_.size(0), rotations_.size(1), 2}));
  return at::view_as_real(pairs * rotations_).view_as(tokens).to(tokens.scalar_type());
}

}  // namespace foodtrack::nn
