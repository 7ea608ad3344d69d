#pragma once

#include <cstdint>
#include <vector>

#include "nn/layers.h"

namespace foodtrack::nn {

/// The width of the tokens in SAM 2's memory.
inline constexpr std::int64_t kSam2MemoryWidth = 64;

/// Fuses an image's features with an object's mask, for later frames to attend to.
class Sam2MemoryEncoder {
 public:
  explicit Sam2MemoryEncoder(const Weights& weights);
  /// [1, (S / 16)^2, 64], from the coarse features and [S, S] probabilities.
  at::Tensor operator()(const at::Tensor& coarse, const at::Tensor& mask) const;

 private:
  struct Halving {
    Conv2d conv;
    LayerNorm norm;
  };
  /// A ConvNeXt block.
  struct Fuser {
    Conv2d depthwise;
    LayerNorm norm;
    Linear widen;
    Linear narrow;
    at::Tensor gain;
  };

  std::vector<Halving> halvings_;
  Linear mask_out_;
  Linear image_in_;
  std::vector<Fuser> fusers_;
  Linear out_;
};

}  // namespace foodtrack::nn
