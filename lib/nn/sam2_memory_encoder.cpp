#include "nn/sam2_memory_encoder.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/gelu.h>

#include "nn/sam2_image_encoder.h"

namespace foodtrack::nn {
namespace {

constexpr std::int64_t kWidth = kSam2Width;
constexpr double kNormEpsilon = 1e-6;

}  // namespace

Sam2MemoryEncoder::Sam2MemoryEncoder(const Weights& weights)
    : mask_out_(Linear::Pointwise(weights / "mask_downsampler.final_conv", kWidth, kWidth)),
      image_in_(Linear::Pointwise(weights / "feature_projection", kWidth, kWidth)),
      out_(Linear::Pointwise(weights / "projection", kWidth, kSam2MemoryWidth)) {
  for (int i = 0, in = 1; in < kWidth; ++i, in *= 4) {
    const Weights layer = weights / "mask_downsampler.layers" / i;
    halvings_.push_back(
        {Conv2d(layer / "conv", {.in = in, .out = 4 * in, .kernel = 3, .stride = 2, .padding = 1}),
         LayerNorm(layer / "layer_norm", 4 * in, kNormEpsilon)});
  }
  for (int i = 0; i < 2; ++i) {
    const Weights layer = weights / "memory_fuser.layers" / i;
    fusers_.push_back(
        {Conv2d(layer / "depthwise_conv",
                {.in = kWidth, .out = kWidth, .kernel = 7, .padding = 3, .groups = kWidth}),
         LayerNorm(layer / "layer_norm", kWidth, kNormEpsilon),
         Linear(layer / "pointwise_conv1", kWidth, 4 * kWidth, Activation::kGelu),
         Linear(layer / "pointwise_conv2", 4 * kWidth, kWidth), layer.Get("scale", {kWidth})});
  }
}

at::Tensor Sam2MemoryEncoder::operator()(const at::Tensor& coarse, const at::Tensor& mask) const {
  // The model was trained on probabilities stretched to run from -10 to 10.
  at::Tensor x = (mask * 20 - 10).to(coarse.options()).unsqueeze(0).unsqueeze(3);
  for (const Halving& halving : halvings_) x = at::gelu(halving.norm(halving.conv(x)));
  x = mask_out_(x).add_(image_in_(coarse));
  for (const Fuser& fuser : fusers_) {
    x = x.addcmul(fuser.narrow(fuser.widen(fuser.norm(fuser.depthwise(x)))), fuser.gain);
  }
  return out_(x).flatten(1, 2);
}

}  // namespace foodtrack::nn
