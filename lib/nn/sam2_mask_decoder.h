#pragma once

#include <cstdint>
#include <vector>

#include "nn/layers.h"
#include "nn/sam2_image_encoder.h"

namespace foodtrack::nn {

/// Four masks for one prompt. The first is for a prompt that is clear; the others are the readings
/// of one that is not, such as a part and the whole.
struct Sam2Masks {
  at::Tensor logits;   ///< [4, S / 4, S / 4], fp32 on the CPU.
  at::Tensor quality;  ///< [4], fp32 on the CPU: the overlap with the truth that it expects.
  at::Tensor tokens;   ///< [4, 256]: what each mask was drawn from.
  float presence = 0;  ///< The logit that the object is in sight at all.
};

/// SAM 2's two-way transformer and the heads behind it.
class Sam2MaskDecoder {
 public:
  explicit Sam2MaskDecoder(const Weights& weights);
  /// `features.coarse` already holds the memory and the mask prompt, or the marks of their absence.
  Sam2Masks operator()(const Sam2Features& features, const at::Tensor& image_positions,
                       const at::Tensor& prompt_tokens) const;

 private:
  class Attention {
   public:
    Attention(const Weights& weights, std::int64_t inner_width);
    at::Tensor operator()(const at::Tensor& queries, const at::Tensor& keys,
                          const at::Tensor& values) const;

   private:
    Linear query_, key_, value_, out_;
  };

  struct Layer {
    explicit Layer(const Weights& weights);
    Attention among_tokens, tokens_to_image, image_to_tokens;
    Mlp mlp;
    LayerNorm norm1, norm2, norm3, norm4;
  };

  at::Tensor DrawMasks(const Sam2Features& features, const at::Tensor& image,
                       const at::Tensor& mask_tokens) const;

  at::Tensor output_tokens_;
  std::vector<Layer> layers_;
  Attention last_attention_;
  LayerNorm last_norm_;
  Upscale2x to_middle_;
  LayerNorm middle_norm_;
  Upscale2x to_fine_;
  std::vector<Mlp> mask_heads_;
  Mlp quality_head_;
  Mlp presence_head_;
};

}  // namespace foodtrack::nn
