#include "nn/sam2_prompt_encoder.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cartesian_prod.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/tensor.h>

#include <numbers>
#include <vector>

#include "nn/sam2_image_encoder.h"

namespace foodtrack::nn {
namespace {

constexpr double kNormEpsilon = 1e-6;

/// Random Fourier features of [N, 2] places, whose x and y run from 0 to 1.
at::Tensor EncodePlaces(const at::Tensor& places, const at::Tensor& frequencies) {
  const at::Tensor angles = (2 * places - 1).mm(frequencies) * (2 * std::numbers::pi);
  return at::cat({angles.sin(), angles.cos()}, 1);
}

at::Tensor EncodeGrid(const Weights& weights, std::int64_t side) {
  const at::Tensor centres = (at::arange(side, at::kFloat) + 0.5) / side;
  return EncodePlaces(at::cartesian_prod({centres, centres}).flip(1),
                      weights.GetExact("positional_embedding", {2, kSam2Width / 2}))
      .unsqueeze(0)
      .to(weights.options());
}

}  // namespace

Sam2PromptEncoder::Sam2PromptEncoder(const Weights& model, std::int64_t image_size)
    : image_size_(image_size),
      frequencies_(model.GetExact("prompt_encoder.shared_embedding.positional_embedding",
                                  {2, kSam2Width / 2})),
      kinds_(model.GetExact("prompt_encoder.point_embed.weight", {4, kSam2Width})),
      no_point_(model.GetExact("prompt_encoder.not_a_point_embed.weight", {1, kSam2Width})),
      no_mask_(model.Get("prompt_encoder.no_mask_embed.weight", {1, kSam2Width})),
      image_positions_(EncodeGrid(model / "shared_image_embedding", image_size / 16)),
      mask_conv1_(model / "prompt_encoder.mask_embed.conv1",
                  {.in = 1, .out = 4, .kernel = 2, .stride = 2}),
      mask_norm1_(model / "prompt_encoder.mask_embed.layer_norm1", 4, kNormEpsilon),
      mask_conv2_(model / "prompt_encoder.mask_embed.conv2",
                  {.in = 4, .out = 16, .kernel = 2, .stride = 2}),
      mask_norm2_(model / "prompt_encoder.mask_embed.layer_norm2", 16, kNormEpsilon),
      mask_out_(Linear::Pointwise(model / "prompt_encoder.mask_embed.conv3", 16, kSam2Width)) {}

at::Tensor Sam2PromptEncoder::EncodePoints(const Sam2Prompt& prompt) const {
  std::vector<at::Tensor> tokens;
  for (const Sam2Point& point : prompt) {
    const at::Tensor place = (at::tensor({point.x, point.y}) + 0.5) / image_size_;
    tokens.push_back(EncodePlaces(place.unsqueeze(0), frequencies_) + kinds_[point.kind]);
  }
  // The model was trained with a blank after every prompt, and another in place of an empty one.
  tokens.insert(tokens.end(), prompt.empty() ? 2 : 1, no_point_);
  return at::cat(tokens).unsqueeze(0).to(no_mask_.options());
}

at::Tensor Sam2PromptEncoder::EncodeMask(const at::Tensor& logits) const {
  if (!logits.defined()) return no_mask_;
  const at::Tensor x = logits.to(no_mask_.options()).unsqueeze(0).unsqueeze(3);
  return mask_out_(at::gelu(mask_norm2_(mask_conv2_(at::gelu(mask_norm1_(mask_conv1_(x)))))));
}

}  // namespace foodtrack::nn
