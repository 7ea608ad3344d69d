#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nn/layers.h"

namespace foodtrack::nn {

/// The width of SAM 2's tokens.
inline constexpr std::int64_t kSam2Width = 256;

/// What SAM 2 makes of an image of side S, whatever the object.
struct Sam2Features {
  at::Tensor fine;    ///< [1, S / 4, S / 4, 32]
  at::Tensor middle;  ///< [1, S / 8, S / 8, 64]
  at::Tensor coarse;  ///< [1, S / 16, S / 16, 256]
};

/// Hiera-tiny (Ryali et al. 2023) and SAM 2's feature pyramid.
class Sam2ImageEncoder {
 public:
  Sam2ImageEncoder(const Weights& model, std::int64_t image_size);
  /// `rgb` is [S, S, 3] bytes.
  Sam2Features operator()(const at::Tensor& rgb) const;

 private:
  class Block {
   public:
    /// A block that widens its input also halves its height and width. `window` is the side of the
    /// squares within which tokens attend.
    Block(const Weights& weights, std::int64_t in, std::int64_t out, std::int64_t window);
    at::Tensor operator()(const at::Tensor& x) const;

   private:
    at::Tensor AttendInWindows(const at::Tensor& x) const;

    std::int64_t window_;
    LayerNorm attention_norm_;
    Linear qkv_;
    Linear attention_out_;
    std::optional<Linear> widen_;
    LayerNorm mlp_norm_;
    Mlp mlp_;
  };

  at::Tensor pixel_mean_;
  at::Tensor pixel_deviation_;
  Conv2d patches_;
  at::Tensor positions_;
  std::vector<std::vector<Block>> stages_;
  std::vector<Linear> necks_;  ///< One for each stage.
};

}  // namespace foodtrack::nn
