#include "nn/sam2_mask_decoder.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>

namespace foodtrack::nn {
namespace {

constexpr std::int64_t kWidth = kSam2Width;
constexpr std::int64_t kMasks = 4;
constexpr std::int64_t kHeads = 8;
constexpr double kNormEpsilon = 1e-5;

Mlp Head(const Weights& weights, std::int64_t out) {
  return {weights, {kWidth, kWidth, kWidth, out}, Activation::kRelu};
}

}  // namespace

Sam2MaskDecoder::Attention::Attention(const Weights& weights, std::int64_t inner_width)
    : query_(weights / "q_proj", kWidth, inner_width),
      key_(weights / "k_proj", kWidth, inner_width),
      value_(weights / "v_proj", kWidth, inner_width),
      out_(weights / "o_proj", inner_width, kWidth) {}

at::Tensor Sam2MaskDecoder::Attention::operator()(const at::Tensor& queries, const at::Tensor& keys,
                                                  const at::Tensor& values) const {
  return out_(Attend(query_(queries), key_(keys), value_(values), kHeads));
}

Sam2MaskDecoder::Layer::Layer(const Weights& weights)
    : among_tokens(weights / "self_attn", kWidth),
      tokens_to_image(weights / "cross_attn_token_to_image", kWidth / 2),
      image_to_tokens(weights / "cross_attn_image_to_token", kWidth / 2),
      mlp(weights / "mlp", {kWidth, 2048, kWidth}, Activation::kRelu),
      norm1(weights / "layer_norm1", kWidth, kNormEpsilon),
      norm2(weights / "layer_norm2", kWidth, kNormEpsilon),
      norm3(weights / "layer_norm3", kWidth, kNormEpsilon),
      norm4(weights / "layer_norm4", kWidth, kNormEpsilon) {}

Sam2MaskDecoder::Sam2MaskDecoder(const Weights& weights)
    : output_tokens_(at::cat({weights.Get("obj_score_token.weight", {1, kWidth}),
                              weights.Get("iou_token.weight", {1, kWidth}),
                              weights.Get("mask_tokens.weight", {kMasks, kWidth})})
                         .unsqueeze(0)),
      layers_{Layer(weights / "transformer.layers.0"), Layer(weights / "transformer.layers.1")},
      last_attention_(weights / "transformer.final_attn_token_to_image", kWidth / 2),
      last_norm_(weights / "transformer.layer_norm_final_attn", kWidth, kNormEpsilon),
      to_middle_(weights / "upscale_conv1", kWidth, 64),
      middle_norm_(weights / "upscale_layer_norm", 64, 1e-6),
      to_fine_(weights / "upscale_conv2", 64, 32),
      quality_head_(Head(weights / "iou_prediction_head", kMasks)),
      presence_head_(Head(weights / "pred_obj_score_head", 1)) {
  for (int i = 0; i < kMasks; ++i) {
    mask_heads_.push_back(Head(weights / "output_hypernetworks_mlps" / i, 32));
  }
}

Sam2Masks Sam2MaskDecoder::operator()(const Sam2Features& features,
                                      const at::Tensor& image_positions,
                                      const at::Tensor& prompt_tokens) const {
  // The tokens as they came in serve as their own positions in every layer.
  const at::Tensor first = at::cat({output_tokens_, prompt_tokens}, 1);
  at::Tensor tokens = first;
  at::Tensor image = features.coarse.flatten(1, 2);
  for (const Layer& layer : layers_) {
    tokens = layer.norm1(&layer == layers_.data()
                             ? layer.among_tokens(tokens, tokens, tokens)
                             : tokens + layer.among_tokens(tokens + first, tokens + first, tokens));
    const at::Tensor placed_image = image + image_positions;
    tokens = layer.norm2(tokens + layer.tokens_to_image(tokens + first, placed_image, image));
    tokens = layer.norm3(tokens + layer.mlp(tokens));
    image = layer.norm4(image + layer.image_to_tokens(placed_image, tokens + first, tokens));
  }
  tokens = last_norm_(tokens + last_attention_(tokens + first, image + image_positions, image))[0];

  const at::Tensor mask_tokens = tokens.narrow(0, 2, kMasks);
  return {.logits = DrawMasks(features, image.view_as(features.coarse), mask_tokens).cpu(),
          .quality = quality_head_(tokens.narrow(0, 1, 1))[0].to(at::kFloat).sigmoid().cpu(),
          .tokens = mask_tokens,
          .presence = presence_head_(tokens.narrow(0, 0, 1)).item<float>()};
}

at::Tensor Sam2MaskDecoder::DrawMasks(const Sam2Features& features, const at::Tensor& image,
                                      const at::Tensor& mask_tokens) const {
  const at::Tensor middle = at::gelu(middle_norm_(to_middle_(image).add_(features.middle)));
  // In fp32 from here, since the outline is read from where the logits cross zero.
  const at::Tensor fine = at::gelu(to_fine_(middle).add_(features.fine).to(at::kFloat))[0];
  std::vector<at::Tensor> filters;
  filters.reserve(kMasks);
  for (int i = 0; i < kMasks; ++i) filters.push_back(mask_heads_[i](mask_tokens.narrow(0, i, 1)));
  return at::cat(filters)
      .to(at::kFloat)
      .mm(fine.flatten(0, 1).t())
      .view({kMasks, fine.size(0), fine.size(1)});
}

}  // namespace foodtrack::nn
