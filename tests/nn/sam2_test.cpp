#include "nn/sam2.h"

#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/scalar_tensor.h>
#include <gmock/gmock.h>

#include <format>

#include "foodtrack/error.h"

namespace foodtrack::nn {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// The size, the frames, the prompts and the sampling are those of tools/make_sam2_reference.py.
constexpr int kSize = 256;
const Sam2Prompt kClick = {{100, 150}};

at::Tensor DrawFrame(int step) {
  at::Tensor rgb = at::empty({kSize, kSize, 3}, at::kByte);
  auto pixels = rgb.accessor<std::uint8_t, 3>();
  for (int y = 0; y < kSize; ++y) {
    for (int x = 0; x < kSize; ++x) {
      const int dx = x - 110 - 12 * step;
      const int dy = y - 140 + 7 * step;
      const bool inside = dx * dx + dy * dy < 50 * 50;
      pixels[y][x][0] = inside ? 220 : 40 + x / 4;
      pixels[y][x][1] = inside ? 60 + (x + 2 * y) % 32 : 90 + y / 4;
      pixels[y][x][2] = inside ? 30 : 150 + (x * y) % 16;
    }
  }
  return rgb;
}

const Safetensors& Reference() {
  static const Safetensors kFile(FOODTRACK_SOURCE_DIR "/tests/nn/sam2_reference.safetensors");
  return kFile;
}

Sam2 Load(at::ScalarType type, int size = kSize) {
  return {Weights(Safetensors(FetchModel(Model::kSam2, {}).path), type), size};
}

std::int64_t BestReading(const Sam2Masks& masks) {
  return 1 + masks.quality.slice(0, 1).argmax().item<std::int64_t>();
}

class Sam2Parity : public testing::TestWithParam<at::ScalarType> {
 protected:
  void SetUp() override {
    if (GetParam() == at::kBFloat16 && FastestOptions({}).dtype() != at::kBFloat16) {
      GTEST_SKIP() << "this processor has no bf16";
    }
  }

  /// Compares the error's norm with the reference's. bf16 keeps 8 bits through some 20 layers.
  static void ExpectMatch(const at::Tensor& actual, const std::string& name,
                          double fp32_tolerance = 1e-4) {
    const at::Tensor expected = Reference().Get(name);
    const at::Tensor samples =
        actual.flatten()
            .to(at::kFloat)
            .index_select(0, at::arange(expected.numel(), at::kLong) * 7919 % actual.numel());
    EXPECT_LT(((samples - expected).norm() / expected.norm()).item<double>(),
              GetParam() == at::kFloat ? fp32_tolerance : 0.05)
        << name;
  }
};

TEST_P(Sam2Parity, SegmentsAnImageAsTheReferenceDoes) {
  const Sam2 model = Load(GetParam());
  const Sam2Features features = model.Encode(DrawFrame(0));
  ExpectMatch(features.fine, "fine");
  ExpectMatch(features.middle, "middle");
  ExpectMatch(features.coarse, "coarse");

  const Sam2Masks click = model.Segment(features, kClick);
  const at::Tensor logits = click.logits[BestReading(click)];
  ExpectMatch(logits, "click.logits");
  ExpectMatch(click.quality.slice(0, 1), "click.quality");
  ExpectMatch(at::scalar_tensor(click.presence), "click.presence");

  const Sam2Prompt box = {{20, 30, Sam2Point::kOutside},
                          {58, 88, Sam2Point::kBoxTopLeft},
                          {162, 192, Sam2Point::kBoxBottomRight}};
  ExpectMatch(model.Segment(features, box, logits).logits[0], "box.logits");
}

TEST_P(Sam2Parity, TracksAsTheReferenceDoes) {
  constexpr double kTolerance = 4e-3;  // The reference rounds its memories to bf16.
  const Sam2 model = Load(GetParam());
  std::vector<Sam2Recollection> past;
  for (int step = 0; step < 3; ++step) {
    const Sam2Features features = model.Encode(DrawFrame(step));
    const bool is_prompted = step == 0;
    const Sam2Masks masks =
        is_prompted ? model.Segment(features, kClick) : model.Track(features, past);
    const std::int64_t best = BestReading(masks);
    const Sam2Memory memory =
        model.Memorize(features, masks.logits[best], masks.tokens[best], is_prompted);
    ExpectMatch(masks.logits[best], std::format("frame{}.logits", step), kTolerance);
    ExpectMatch(at::scalar_tensor(masks.presence), std::format("frame{}.presence", step),
                kTolerance);
    ExpectMatch(memory.tokens, std::format("frame{}.memory", step), kTolerance);
    ExpectMatch(memory.pointer, std::format("frame{}.pointer", step), kTolerance);
    for (Sam2Recollection& recollection : past) ++recollection.age;
    past.push_back({memory, 1, is_prompted});
  }
}

INSTANTIATE_TEST_SUITE_P(Types, Sam2Parity, testing::Values(at::kFloat, at::kBFloat16),
                         [](const auto& info) { return at::toString(info.param); });

TEST(Sam2, TracksFromAMemoryOfAnotherSize) {
  const Sam2 large = Load(at::kFloat);
  const Sam2Features first = large.Encode(DrawFrame(0));
  const Sam2Masks click = large.Segment(first, kClick);
  const std::int64_t best = BestReading(click);
  const std::vector<Sam2Recollection> past = {
      {large.Memorize(first, click.logits[best], click.tokens[best], true), 1, true}};

  const Sam2 small = Load(at::kFloat, kSize / 2);
  const at::Tensor next = DrawFrame(2).slice(0, 0, {}, 2).slice(1, 0, {}, 2);
  const Sam2Masks masks = small.Track(small.Encode(next), past);
  const at::Tensor found = masks.logits[BestReading(masks)] > 0;
  const at::Tensor disc = next.select(2, 0).slice(0, 2, {}, 4).slice(1, 2, {}, 4) == 220;
  EXPECT_GT((found & disc).sum().item<double>() / (found | disc).sum().item<double>(), 0.8);
}

TEST(Sam2, RefusesSizesThatDoNotFit) {
  EXPECT_THAT([] { Load(at::kFloat, 250); }, ThrowsMessage<Error>(HasSubstr("64, not 250")));
  EXPECT_THAT([] { Load(at::kFloat, 128).Encode(DrawFrame(0)); },
              ThrowsMessage<Error>(HasSubstr("[128, 128, 3] bytes, not [256, 256, 3]")));
}

TEST(Sam2, RefusesTheWeightsOfAnotherModel) {
  EXPECT_THAT([] { Sam2(Weights(Reference(), at::kFloat), kSize); },
              ThrowsMessage<Error>(HasSubstr("no tensor vision_encoder.")));
}

TEST(Sam2, RunsInFp32WhenBf16IsForbidden) {
  EXPECT_EQ(FastestOptions({.allow_bf16 = false}).dtype(), at::kFloat);
}

TEST(Sam2, SaysWhenThereIsNoCuda) {
  if (at::hasCUDA()) GTEST_SKIP() << "this libtorch has CUDA";
  EXPECT_THAT([] { FastestOptions({.device = Device::kCuda}); },
              ThrowsMessage<Error>(HasSubstr("no CUDA")));
}

}  // namespace
}  // namespace foodtrack::nn
