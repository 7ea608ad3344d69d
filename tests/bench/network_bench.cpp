// SAM 2's steps for one frame. sam2_transformers.py times the same in PyTorch.

#include <ATen/ops/randint.h>
#include <benchmark/benchmark.h>
#include <c10/core/InferenceMode.h>

#include <vector>

#include "nn/sam2.h"

namespace foodtrack::nn {
namespace {

struct Tracking {
  explicit Tracking(const benchmark::State& state)
      : side(state.range(0)),
        model(Weights(Safetensors(FetchModel(Model::kSam2, {}).path),
                      state.range(1) == 16 ? at::kBFloat16 : at::kFloat),
              side) {}

  Sam2Memory Step(std::span<const Sam2Recollection> past) const {
    const Sam2Features features = model.Encode(image);
    const Sam2Masks masks =
        past.empty() ? model.Segment(features, {{100, 150}}) : model.Track(features, past);
    return model.Memorize(features, masks.logits[1], masks.tokens[1], past.empty());
  }

  c10::InferenceMode inference;
  std::int64_t side;
  Sam2 model;
  at::Tensor image = at::randint(256, {side, side, 3}, at::kByte);
};

void Sam2Encode(benchmark::State& state) {
  const Tracking tracking(state);
  tracking.model.Encode(tracking.image);
  while (state.KeepRunning()) benchmark::DoNotOptimize(tracking.model.Encode(tracking.image));
}

// Encodes, tracks from three memories, and makes the next.
void Sam2TrackFrame(benchmark::State& state) {
  const Tracking tracking(state);
  const Sam2Memory memory = tracking.Step({});
  const std::vector<Sam2Recollection> past = {{memory, 3, true}, {memory, 2}, {memory, 1}};
  tracking.Step(past);
  while (state.KeepRunning()) benchmark::DoNotOptimize(tracking.Step(past));
}

void Sizes(benchmark::Benchmark* timing) {
  timing->ArgsProduct({{256, 384}, {16, 32}})->ArgNames({"pixels", "bits"});
  timing->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(Sam2Encode)->Apply(Sizes);
BENCHMARK(Sam2TrackFrame)->Apply(Sizes);

}  // namespace
}  // namespace foodtrack::nn
