#include "nn/sam2.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/upsample_bilinear2d.h>

#include <format>

#include "foodtrack/error.h"

namespace foodtrack::nn {
namespace {

std::int64_t CheckedSize(std::int64_t image_size) {
  if (image_size <= 0 || image_size % 64 != 0) {
    throw Error(ErrorCode::kBadInput,
                std::format("SAM 2's input size must be a multiple of 64, not {}", image_size));
  }
  return image_size;
}

}  // namespace

Sam2::Sam2(const Weights& weights, std::int64_t image_size)
    : image_size_(CheckedSize(image_size)),
      image_encoder_(weights, image_size),
      prompt_encoder_(weights, image_size),
      mask_decoder_(weights / "mask_decoder"),
      memory_encoder_(weights / "memory_encoder"),
      memory_attention_(weights, image_size),
      to_pointer_(weights / "object_pointer_proj", {kSam2Width, kSam2Width, kSam2Width, kSam2Width},
                  Activation::kRelu),
      no_memory_(weights.Get("no_memory_embedding", {1, 1, kSam2Width})) {}

Sam2Features Sam2::Encode(const at::Tensor& rgb) const {
  if (rgb.sizes() != at::IntArrayRef{image_size_, image_size_, 3} || rgb.dtype() != at::kByte) {
    throw Error(ErrorCode::kBadInput,
                c10::str("SAM 2 expects [", image_size_, ", ", image_size_, ", 3] bytes, not ",
                         rgb.sizes(), " of ", rgb.scalar_type()));
  }
  return image_encoder_(rgb);
}

Sam2Masks Sam2::Segment(const Sam2Features& features, const Sam2Prompt& prompt,
                        const at::Tensor& rough_logits) const {
  const at::Tensor coarse =
      features.coarse + (no_memory_ + prompt_encoder_.EncodeMask(rough_logits));
  return mask_decoder_({features.fine, features.middle, coarse}, prompt_encoder_.image_positions(),
                       prompt_encoder_.EncodePoints(prompt));
}

Sam2Masks Sam2::Track(const Sam2Features& features, std::span<const Sam2Recollection> past) const {
  if (past.empty())
    throw Error(ErrorCode::kBadInput, "SAM 2 needs a memory to track, but has none");
  const at::Tensor coarse =
      memory_attention_(features.coarse, past) + prompt_encoder_.EncodeMask({});
  return mask_decoder_({features.fine, features.middle, coarse}, prompt_encoder_.image_positions(),
                       prompt_encoder_.EncodePoints({}));
}

Sam2Memory Sam2::Memorize(const Sam2Features& features, const at::Tensor& logits,
                          const at::Tensor& token, bool is_prompted) const {
  const at::Tensor full = at::upsample_bilinear2d(
      logits.unsqueeze(0).unsqueeze(0), {image_size_, image_size_}, /*align_corners=*/false)[0][0];
  const at::Tensor mask = is_prompted ? (full > 0).to(at::kFloat) : full.sigmoid();
  return {.tokens = memory_encoder_(features.coarse, mask),
          .pointer = to_pointer_(token.unsqueeze(0))};
}

}  // namespace foodtrack::nn
