#include <ATen/Parallel.h>

#include <future>
#include <opencv2/core/utility.hpp>

#include "core/fail.h"
#include "foodtrack/pipeline.h"

namespace foodtrack {

Stages DefaultStages(const ModelOptions& models) {
  // The hand models come with the library, so loading them calls no callback.
  auto hand_detector = std::async(std::launch::async, [&] { return CreateHandDetector(models); });
  Stages stages{.segmenter = CreateSegmenter(models),
                .unposed_depth = CreateSensorDepth(),
                .pose_tracker = CreatePoseTracker(),
                .posed_depth = CreateStereoDepth(),
                .reconstructor = CreateReconstructor(),
                .scaler = CreateScaler()};
  stages.hand_detector = hand_detector.get();
  for (const Model model : {Model::kSam2, Model::kPalmDetector, Model::kHandLandmarks}) {
    const ModelFile file = FetchModel(model, models);
    stages.weights[file.name] = file.sha256;
  }
  return stages;
}

void SetThreadCount(int threads) {
  if (threads < 1) Fail(ErrorCode::kBadInput, "threads is {}, but must be at least 1", threads);
  at::set_num_threads(threads);
  cv::setNumThreads(threads);
}

}  // namespace foodtrack
