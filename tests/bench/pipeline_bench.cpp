// The whole measurement and each of its stages, on the sample at several sizes.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <opencv2/core/utility.hpp>

#include "foodtrack/pipeline.h"
#include "support/ffmpeg.h"
#include "support/sample.h"

namespace foodtrack {
namespace {

constexpr double kSampleS = 15.1;

// With one thread the stages run in turn, so their times add up to the whole.
void MeasureSample(benchmark::State& state) {
  const ScratchFolder folder;
  RunFfmpeg(folder, fmt::format("-i '{}' -vf scale={}:-2 -c:v libopenh264 -b:v 20M clip.mp4",
                                (SampleFolder() / "rgb.mp4").string(), state.range(0)));
  const int usual_threads = cv::getNumThreads();
  SetThreadCount(static_cast<int>(state.range(1)));
  const Pipeline pipeline(DefaultStages());
  Result result;
  while (state.KeepRunning()) result = pipeline.Measure(*OpenRecording(folder / "clip.mp4"));
  SetThreadCount(usual_threads);
  if (result.status != Status::kOk) return state.SkipWithError(result.message);
  for (const auto& [stage, seconds] : result.timings_s) state.counters[stage] = seconds;
  state.counters["time/duration"] = {kSampleS,
                                     benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}

void LoadModels(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(DefaultStages());
}

BENCHMARK(MeasureSample)
    ->ArgsProduct({{640, 1280, 2560}, {1, 2}})
    ->ArgNames({"width", "threads"})
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK(LoadModels)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace foodtrack
