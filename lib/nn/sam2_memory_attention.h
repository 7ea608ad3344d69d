#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nn/layers.h"

namespace foodtrack::nn {

/// What SAM 2 keeps of one object in one frame.
struct Sam2Memory {
  at::Tensor tokens;   ///< [1, (S / 16)^2, 64]: where it was and how it looked.
  at::Tensor pointer;  ///< [1, 256]: what it is.
};

/// A memory, as seen from the frame at hand.
struct Sam2Recollection {
  Sam2Memory memory;
  int age = 1;               ///< In frames, from 1. The model tells ages apart up to 6.
  bool is_prompted = false;  ///< Its mask was given and not inferred, so it is trusted at any age.
};

/// Conditions an image's features on the memories of one object.
class Sam2MemoryAttention {
 public:
  Sam2MemoryAttention(const Weights& model, std::int64_t image_size);
  /// Gives features of the shape of `coarse`. There must be a recollection.
  at::Tensor operator()(const at::Tensor& coarse, std::span<const Sam2Recollection> past) const;

 private:
  struct Projections {
    Projections(const Weights& weights, std::int64_t source_width);
    Linear query, key, value, out;
  };
  struct Layer {
    explicit Layer(const Weights& weights);
    Projections self, cross;
    Linear widen, narrow;
    LayerNorm norm1, norm2, norm3;
  };
  /// Every memory's tokens, and after them every pointer cut into tokens.
  struct Bank {
    at::Tensor keys;
    at::Tensor values;
    std::int64_t spatial_tokens = 0;
  };

  Bank Gather(std::span<const Sam2Recollection> past) const;
  at::Tensor Rotate(const at::Tensor& tokens) const;

  std::vector<Layer> layers_;
  LayerNorm last_norm_;
  at::Tensor image_positions_;
  at::Tensor memory_positions_;
  at::Tensor memory_ages_;
  Linear pointer_age_;
  at::Tensor rotations_;
};

}  // namespace foodtrack::nn
