#pragma once

#include <cstdint>
#include <span>

#include "nn/sam2_image_encoder.h"
#include "nn/sam2_mask_decoder.h"
#include "nn/sam2_memory_attention.h"
#include "nn/sam2_memory_encoder.h"
#include "nn/sam2_prompt_encoder.h"

namespace foodtrack::nn {

/// SAM 2.1 hiera-tiny (Ravi et al. 2024), with the weights of facebook/sam2.1-hiera-tiny. Immutable
/// and thread-safe: the caller keeps the memories, and chooses which to recall.
class Sam2 {
 public:
  /// `image_size` is the side S of its square input, a multiple of 64. It was trained at 1024.
  Sam2(const Weights& weights, std::int64_t image_size);

  std::int64_t image_size() const { return image_size_; }

  /// `rgb` is [S, S, 3] bytes.
  Sam2Features Encode(const at::Tensor& rgb) const;

  /// Masks from clicks or a box, and from a rough mask as [S / 4, S / 4] logits if there is one.
  Sam2Masks Segment(const Sam2Features& features, const Sam2Prompt& prompt,
                    const at::Tensor& rough_logits = {}) const;

  /// Masks of the object that `past` remembers. Memories made at another size are resampled.
  Sam2Masks Track(const Sam2Features& features, std::span<const Sam2Recollection> past) const;

  /// The memory of an object that is in sight, from one mask's logits and its token. The memory of
  /// a prompted frame keeps no doubt about the mask.
  Sam2Memory Memorize(const Sam2Features& features, const at::Tensor& logits,
                      const at::Tensor& token, bool is_prompted) const;

 private:
  std::int64_t image_size_;
  Sam2ImageEncoder image_encoder_;
  Sam2PromptEncoder prompt_encoder_;
  Sam2MaskDecoder mask_decoder_;
  Sam2MemoryEncoder memory_encoder_;
  Sam2MemoryAttention memory_attention_;
  Mlp to_pointer_;
  at::Tensor no_memory_;
};

}  // namespace foodtrack::nn
