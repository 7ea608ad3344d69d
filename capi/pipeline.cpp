#include "foodtrack/pipeline.h"

#include "handles.h"
#include "options.h"
#include "stage.h"

namespace foodtrack::capi {
namespace {

struct RunHandle {
  std::unique_ptr<Pipeline::Run> run;
  Guidance guidance;  // Holds the hint that was lent last.
};

ResultHandle WithJson(Result result) {
  std::string json = ToJson(result);
  return {std::move(result), std::move(json)};
}

template <typename AnyStages, typename Visit>
void VisitPlace(AnyStages& stages, ft_role role, const Visit& visit) {
  switch (role) {
    case FT_ROLE_HAND_DETECTOR:
      return visit(stages.hand_detector);
    case FT_ROLE_SEGMENTER:
      return visit(stages.segmenter);
    case FT_ROLE_SUPER_RESOLVER:
      return visit(stages.super_resolver);
    case FT_ROLE_UNPOSED_DEPTH:
      return visit(stages.unposed_depth);
    case FT_ROLE_POSE_TRACKER:
      return visit(stages.pose_tracker);
    case FT_ROLE_POSED_DEPTH:
      return visit(stages.posed_depth);
    case FT_ROLE_RECONSTRUCTOR:
      return visit(stages.reconstructor);
    case FT_ROLE_SCALER:
      return visit(stages.scaler);
    default:
      Refuse("role is {}, which is unknown", role);
  }
}

void ForgetWeights(ft_role role, Stages& stages) {
  if (stages.weights.empty() || (role != FT_ROLE_SEGMENTER && role != FT_ROLE_HAND_DETECTOR))
    return;
  for (const ModelInfo& info : ListModels({})) {
    const ft_role user = info.model == Model::kSam2 ? FT_ROLE_SEGMENTER : FT_ROLE_HAND_DETECTOR;
    if (user == role) stages.weights.erase(info.file.name);
  }
}

}  // namespace

FOODTRACK_HANDLE(ft_pipeline, Stages);
FOODTRACK_HANDLE(ft_run, RunHandle);

}  // namespace foodtrack::capi

using namespace foodtrack;
using namespace foodtrack::capi;

ft_status ft_set_thread_count(int32_t threads) {
  return Guard([&] { SetThreadCount(threads); });
}

ft_status ft_pipeline_create(const ft_model_options* options, ft_pipeline** out) {
  return Create(out, [&] { return DefaultStages(From(options)); });
}

ft_status ft_pipeline_create_empty(ft_pipeline** out) {
  return Create(out, [] { return Stages(); });
}

void ft_pipeline_destroy(ft_pipeline* pipeline) { Destroy(pipeline); }

ft_status ft_pipeline_set_stage(ft_pipeline* pipeline, ft_role role, const ft_stage* stage) {
  return Guard([&] {
    VisitPlace(Unwrap(pipeline), role, [&]<typename Stage>(std::shared_ptr<const Stage>& place) {
      std::shared_ptr<const Stage> given = stage != nullptr ? As<Stage>(Unwrap(stage)) : nullptr;
      if (given != place) ForgetWeights(role, Unwrap(pipeline));
      place = std::move(given);
    });
  });
}

ft_status ft_pipeline_get_stage(const ft_pipeline* pipeline, ft_role role, ft_stage** out) {
  return Create(out, [&] {
    std::optional<AnyStage> stage;
    VisitPlace(Unwrap(pipeline), role, [&](const auto& place) {
      if (place) stage = place;
    });
    return stage;
  });
}

ft_status ft_pipeline_measure(const ft_pipeline* pipeline, const char* path,
                              const ft_measure_options* options, ft_result** out) {
  return Create(out, [&] {
    const Pipeline ours(Unwrap(pipeline));
    const MeasureOptions measure_options = From(options);
    return WithJson(ours.Measure(*OpenRecording(RequireText(path, "path")), measure_options));
  });
}

ft_status ft_run_start(const ft_pipeline* pipeline, const ft_measure_options* options,
                       ft_run** out) {
  return Create(out, [&] { return RunHandle{Pipeline(Unwrap(pipeline)).Start(From(options))}; });
}

ft_status ft_run_push(ft_run* run, const ft_frame* frame) {
  return Guard([&] { Unwrap(run).run->Push(Unwrap(frame).frame); });
}

ft_status ft_run_get_guidance(ft_run* run, ft_guidance* guidance) {
  return Guard([&] {
    RunHandle& ours = Unwrap(run);
    ours.guidance = ours.run->Guide();
    Write({.coverage = ours.guidance.coverage,
           .hint = ours.guidance.hint.c_str(),
           .frames_dropped = ours.guidance.frames_dropped},
          guidance, "guidance");
  });
}

ft_status ft_run_finish(ft_run* run, ft_result** out) {
  return Create(out, [&] { return WithJson(Unwrap(run).run->Finish()); });
}

void ft_run_destroy(ft_run* run) { Destroy(run); }
