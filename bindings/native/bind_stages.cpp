// The library's own stages, called alone.

#include "bind.h"

namespace foodtrack::python {
namespace {

template <typename Stage>
using StageClass = py::class_<Stage, std::shared_ptr<Stage>>;

using Weights = std::map<std::string, std::string>;

/// A stage with networks, and the checksums of their weights.
template <typename Stage>
py::tuple Load(std::shared_ptr<Stage> (*create)(const ModelOptions&), const ModelOptions& options,
               std::initializer_list<Model> models) {
  Weights weights;
  const std::shared_ptr<Stage> stage = WithoutGil([&] {
    for (const Model model : models) {
      const ModelFile file = FetchModel(model, options);
      weights[file.name] = file.sha256;
    }
    return create(options);
  });
  return py::make_tuple(stage, ToPython(weights));
}

template <typename Run>
py::object Push(Run& run, py::handle value) {
  auto frame = FromPython<Frame>(value, "frame");
  return ToPython(WithoutGil([&] { return run.Push(std::move(frame)); }));
}

template <typename Run>
py::object Finish(Run& run) {
  return ToPython(WithoutGil([&] { return run.Finish(); }));
}

void BindNetworks(py::module_& module) {
  py::class_<HandDetector::Run>(module, "HandDetectorRun").def("push", Push<HandDetector::Run>);
  StageClass<HandDetector>(module, "HandDetector")
      .def("start", &HandDetector::Start, py::keep_alive<0, 1>());
  module.def("load_hand_detector", [](py::handle models, py::handle progress) {
    return Load(CreateHandDetector, ReadModels(models, progress),
                {Model::kPalmDetector, Model::kHandLandmarks});
  });

  py::class_<Segmenter::Run>(module, "SegmenterRun")
      .def("push", Push<Segmenter::Run>)
      .def("finish", Finish<Segmenter::Run>);
  StageClass<Segmenter>(module, "Segmenter")
      .def(
          "start",
          [](const Segmenter& stage, py::handle target) {
            const MeasureOptions options{.target = FromPython<Target>(target, "target")};
            options.Validate();
            return stage.Start(options.target);
          },
          py::keep_alive<0, 1>());
  module.def("load_segmenter", [](py::handle models, py::handle progress) {
    return Load(CreateSegmenter, ReadModels(models, progress), {Model::kSam2});
  });
}

void BindTracker(py::module_& module) {
  using Run = PoseTracker::Run;
  py::class_<Run>(module, "PoseTrackerRun")
      .def("push",
           [](Run& run, py::handle value) {
             const auto frame = FromPython<Frame>(value, "frame");
             if (!frame.mask) RefuseValue("frame", "has no mask");
             WithoutGil([&] { run.Push(frame); });
           })
      .def("sights",
           [](const Run& run) { return ToPython(WithoutGil([&] { return run.Sights(); })); })
      .def("finish", Finish<Run>);
  StageClass<PoseTracker>(module, "PoseTracker")
      .def("start", &PoseTracker::Start, py::keep_alive<0, 1>());
  module.def("create_pose_tracker", CreatePoseTracker);
}

py::object EstimateDepth(const DepthEstimator& stage, py::handle keyframes) {
  const auto window = FromPython<std::vector<Keyframe>>(keyframes, "window");
  return ToPython(WithoutGil([&] { return stage.Estimate(window); }));
}

py::object Reconstruct(const Reconstructor& stage, py::handle motion, py::handle maps) {
  const auto trajectory = FromPython<Trajectory>(motion, "trajectory");
  const auto depths = FromPython<std::vector<std::optional<DepthMap>>>(maps, "depths");
  return ToPython(WithoutGil([&] { return stage.Reconstruct(trajectory, depths); }));
}

py::object EstimateScale(const Scaler& stage, py::handle motion, py::handle surface,
                         py::handle sizes) {
  const auto trajectory = FromPython<Trajectory>(motion, "trajectory");
  const auto mesh = FromPython<Mesh>(surface, "mesh");
  const auto known = FromPython<KnownSizes>(sizes, "known");
  return ToPython(WithoutGil([&] { return stage.Estimate(trajectory, mesh, known); }));
}

}  // namespace

void BindStages(py::module_& module) {
  BindNetworks(module);
  BindTracker(module);
  StageClass<DepthEstimator>(module, "DepthEstimator").def("estimate", EstimateDepth);
  module.def("create_sensor_depth", CreateSensorDepth);
  module.def("create_stereo_depth", CreateStereoDepth);
  StageClass<Reconstructor>(module, "Reconstructor").def("reconstruct", Reconstruct);
  module.def("create_reconstructor", CreateReconstructor);
  StageClass<Scaler>(module, "Scaler").def("estimate", EstimateScale);
  module.def("create_scaler", CreateScaler);
}

}  // namespace foodtrack::python
