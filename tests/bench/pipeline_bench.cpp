// The whole measurement and each of its stages, on the sample at several sizes.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <chrono>
#include <opencv2/core/utility.hpp>
#include <thread>
#include <vector>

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
  const Pipeline pipeline(DefaultStages({.allow_bf16 = state.range(2) == 0}));
  Result result;
  while (state.KeepRunning()) result = pipeline.Measure(*OpenRecording(folder / "clip.mp4"));
  SetThreadCount(usual_threads);
  if (result.status != Status::kOk) return state.SkipWithError(result.message);
  for (const auto& [stage, seconds] : result.timings_s) state.counters[stage] = seconds;
  state.counters["time/duration"] = {kSampleS,
                                     benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}

// Pushes each frame when a camera would. The time is that of `Finish`.
void FinishLiveSample(benchmark::State& state) {
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  std::vector<Frame> frames;
  const auto recording = OpenRecording(SampleFolder());
  while (auto frame = recording->Next()) frames.push_back(*std::move(frame));
  const Pipeline pipeline(DefaultStages({.allow_bf16 = state.range(0) == 0}));
  Result result;
  while (state.KeepRunning()) {
    const auto run = pipeline.Start({.live = true});
    const auto start = Clock::now();
    for (const Frame& frame : frames) {
      std::this_thread::sleep_until(start + Seconds(frame.time_s - frames.front().time_s));
      run->Push(frame);
    }
    const auto last_push = Clock::now();
    result = run->Finish();
    state.SetIterationTime(Seconds(Clock::now() - last_push).count());
  }
  state.SetLabel(result.message);
  state.counters["frames"] = static_cast<double>(result.frames_read);
  state.counters["dropped"] = static_cast<double>(result.frames_dropped);
  if (result.status == Status::kOk)
    state.counters["volume_ml"] = result.items.at(0).states.at(0).volume_ml;
}

void LoadModels(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(DefaultStages());
}

BENCHMARK(MeasureSample)
    ->ArgsProduct({{640, 1280, 2560}, {1, 2}, {0}})
    ->Args({640, 2, 1})
    ->ArgNames({"width", "threads", "fp32"})
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK(FinishLiveSample)
    ->DenseRange(0, 1)
    ->ArgName("fp32")
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kSecond);
BENCHMARK(LoadModels)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace foodtrack
