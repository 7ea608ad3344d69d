#pragma once

#include <cstdint>

#include "nn/layers.h"
#include "nn/sam2_prompt.h"

namespace foodtrack::nn {

/// Turns clicks, boxes and masks into tokens, for an image of side S.
class Sam2PromptEncoder {
 public:
  Sam2PromptEncoder(const Weights& model, std::int64_t image_size);

  /// [1, N, 256]. The prompt may be empty.
  at::Tensor EncodePoints(const Sam2Prompt& prompt) const;
  /// What to add to the coarse features for [S / 4, S / 4] logits, or for an undefined tensor.
  at::Tensor EncodeMask(const at::Tensor& logits) const;
  /// [1, (S / 16)^2, 256]: where each token of the image lies, in the code of the clicks.
  const at::Tensor& image_positions() const { return image_positions_; }

 private:
  std::int64_t image_size_;
  at::Tensor frequencies_;
  at::Tensor kinds_;
  at::Tensor no_point_;
  at::Tensor no_mask_;
  at::Tensor image_positions_;
  Conv2d mask_conv1_;
  LayerNorm mask_norm1_;
  Conv2d mask_conv2_;
  LayerNorm mask_norm2_;
  Linear mask_out_;
};

}  // namespace foodtrack::nn
