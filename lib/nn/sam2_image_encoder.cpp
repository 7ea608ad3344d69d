#include "nn/sam2_image_encoder.h"

#include <ATen/TensorOperators.h>

#include <ATen/ops/maximum.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/upsample_bicubic2d.h>

#include <array>

namespace foodtrack::nn {
namespace {

struct Stage {
  int blocks;
  std::int64_t width;
  std::int64_t window;
};
// The last two stages were trained with windows of 14 and 7 tokens, on an image of 64 and 32. On a
// small image those would be mostly padding, so there a window of 0 stands for a quarter of it.
constexpr std::array<Stage, 4> kStages = {{{1, 96, 8}, {2, 192, 4}, {7, 384, 0}, {2, 768, 0}}};
constexpr std::int64_t kHeadWidth = 96;
constexpr double kNormEpsilon = 1e-6;

bool AttendsGlobally(int block) { return block == 5 || block == 7 || block == 9; }

at::Tensor MaxPool2x(const at::Tensor& x) {
  const at::Tensor rows = at::maximum(x.slice(1, 0, {}, 2), x.slice(1, 1, {}, 2));
  return at::maximum(rows.slice(2, 0, {}, 2), rows.slice(2, 1, {}, 2));
}

/// [1, S, S, C] to [windows, window, window, C].
at::Tensor ToWindows(const at::Tensor& x, std::int64_t window) {
  const std::int64_t count = x.size(1) / window;
  return x.reshape({count, window, count, window, -1}).transpose(1, 2).flatten(0, 1);
}

at::Tensor FromWindows(const at::Tensor& windows, std::int64_t side) {
  const std::int64_t count = side / windows.size(1);
  return windows.unflatten(0, {count, count}).transpose(1, 2).reshape({1, side, side, -1});
}

/// A smooth pattern stretched over the image, plus one that repeats in every window.
at::Tensor Positions(const Weights& backbone, std::int64_t side) {
  const auto [blocks, width, window] = kStages.front();
  const at::Tensor smooth = at::upsample_bicubic2d(backbone.GetExact("pos_embed", {1, width, 7, 7}),
                                                   {side, side}, /*align_corners=*/false);
  const at::Tensor tiled = backbone.GetExact("pos_embed_window", {1, width, window, window})
                               .tile({side / window, side / window});
  return (smooth + tiled).permute({0, 2, 3, 1}).contiguous().to(backbone.options());
}

/// The decoder narrows the two fine levels straight after the neck widens them, so one small
/// product does for both.
Linear NarrowNeck(const Weights& neck, const Weights& narrow, std::int64_t in, std::int64_t out) {
  const at::Tensor first = neck.GetExact("weight", {kSam2Width, in, 1, 1}).flatten(1);
  const at::Tensor second = narrow.GetExact("weight", {out, kSam2Width, 1, 1}).flatten(1);
  return {second.mm(first),
          second.mv(neck.GetExact("bias", {kSam2Width})) + narrow.GetExact("bias", {out}),
          neck.options()};
}

}  // namespace

Sam2ImageEncoder::Block::Block(const Weights& weights, std::int64_t in, std::int64_t out,
                               std::int64_t window)
    : window_(window),
      attention_norm_(weights / "layer_norm1", in, kNormEpsilon),
      qkv_(weights / "attn.qkv", in, 3 * out),
      attention_out_(weights / "attn.proj", out, out),
      mlp_norm_(weights / "layer_norm2", out, kNormEpsilon),
      mlp_(weights / "mlp", {out, 4 * out, out}, Activation::kGelu) {
  if (in != out) widen_.emplace(weights / "proj", in, out);
}

at::Tensor Sam2ImageEncoder::Block::operator()(const at::Tensor& x) const {
  const at::Tensor normed = attention_norm_(x);
  const at::Tensor y = AttendInWindows(normed).add_(widen_ ? MaxPool2x((*widen_)(normed)) : x);
  return mlp_(mlp_norm_(y)).add_(y);
}

at::Tensor Sam2ImageEncoder::Block::AttendInWindows(const at::Tensor& x) const {
  const std::vector<at::Tensor> qkv = qkv_(ToWindows(x, window_)).chunk(3, -1);
  const at::Tensor queries = widen_ ? MaxPool2x(qkv[0]) : qkv[0];
  const at::Tensor mixed = Attend(queries.flatten(1, 2), qkv[1].flatten(1, 2), qkv[2].flatten(1, 2),
                                  queries.size(3) / kHeadWidth);
  return attention_out_(
      FromWindows(mixed.reshape(queries.sizes()), widen_ ? x.size(1) / 2 : x.size(1)));
}

Sam2ImageEncoder::Sam2ImageEncoder(const Weights& model, std::int64_t image_size)
    // ImageNet's statistics.
    : pixel_mean_((at::tensor({0.485F, 0.456F, 0.406F}) * 255).to(model.options().device())),
      pixel_deviation_((at::tensor({0.229F, 0.224F, 0.225F}) * 255).to(model.options().device())),
      patches_(model / "vision_encoder.backbone.patch_embed.projection",
               {.in = 3, .out = kStages[0].width, .kernel = 7, .stride = 4, .padding = 3}),
      positions_(Positions(model / "vision_encoder.backbone", image_size / 4)) {
  int index = 0;
  const Stage* previous = kStages.data();
  std::int64_t side = image_size / 4;
  for (const Stage& stage : kStages) {
    std::vector<Block>& blocks = stages_.emplace_back();
    for (int i = 0; i < stage.blocks; ++i, ++index) {
      // A stage's first block still sees the tokens and the windows of the stage before.
      const std::int64_t local = previous->window > 0 ? previous->window : side / 2;
      const std::int64_t window = AttendsGlobally(index) ? side : local;
      blocks.emplace_back(model / "vision_encoder.backbone.blocks" / index, previous->width,
                          stage.width, window);
      if (previous != &stage) side /= 2;
      previous = &stage;
    }
  }
  const Weights neck = model / "vision_encoder.neck.convs";
  necks_ = {NarrowNeck(neck / 3, model / "mask_decoder.conv_s0", kStages[0].width, 32),
            NarrowNeck(neck / 2, model / "mask_decoder.conv_s1", kStages[1].width, 64),
            Linear::Pointwise(neck / 1, kStages[2].width, kSam2Width),
            Linear::Pointwise(neck / 0, kStages[3].width, kSam2Width)};
}

Sam2Features Sam2ImageEncoder::operator()(const at::Tensor& rgb) const {
  const at::Tensor pixels =
      rgb.to(pixel_mean_.options()).sub_(pixel_mean_).div_(pixel_deviation_).unsqueeze(0);
  at::Tensor x = patches_(pixels.to(positions_.options())).add_(positions_);
  std::vector<at::Tensor> levels;
  for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
    for (const Block& block : stages_[stage]) x = block(x);
    levels.push_back(necks_[stage](x));
  }
  return {.fine = levels[0],
          .middle = levels[1],
          .coarse = levels[2] + levels[3].repeat_interleave(2, 1).repeat_interleave(2, 2)};
}

}  // namespace foodtrack::nn
