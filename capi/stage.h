#pragma once

#include <memory>
#include <variant>

#include "foodtrack/pipeline.h"
#include "handles.h"

namespace foodtrack::capi {

using AnyStage =
    std::variant<std::shared_ptr<const HandDetector>, std::shared_ptr<const Segmenter>,
                 std::shared_ptr<const SuperResolver>, std::shared_ptr<const DepthEstimator>,
                 std::shared_ptr<const PoseTracker>, std::shared_ptr<const Reconstructor>,
                 std::shared_ptr<const Scaler>>;

FOODTRACK_HANDLE(ft_stage, AnyStage);

inline const char* KindOf(const AnyStage& stage) {
  constexpr const char* kKinds[] = {"hand detector",   "segmenter",    "super-resolver",
                                    "depth estimator", "pose tracker", "reconstructor",
                                    "scaler"};
  return kKinds[stage.index()];
}

template <typename Stage>
const std::shared_ptr<const Stage>& As(const AnyStage& stage) {
  const auto* wanted = std::get_if<std::shared_ptr<const Stage>>(&stage);
  if (wanted == nullptr) {
    Refuse("the stage is a {}, but a {} is needed", KindOf(stage),
           KindOf(std::shared_ptr<const Stage>()));
  }
  return *wanted;
}

}  // namespace foodtrack::capi
