#include <ATen/Parallel.h>

#include <opencv2/core/utility.hpp>

#include "core/fail.h"
#include "foodtrack/pipeline.h"

namespace foodtrack {

Stages DefaultStages(const ModelOptions& models) {
  Stages stages{.hand_detector = CreateHandDetector(models),
                .segmenter = CreateSegmenter(models),
                .unposed_depth = CreateSensorDepth(),
                .pose_tracker = CreatePoseTracker(),
                .posed_depth = CreateStereoDepth(),
                .reconstructor = CreateReconstructor(),
                .scaler = CreateScaler()};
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
