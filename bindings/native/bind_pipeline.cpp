// Recordings, the pipeline and its runs.

#include "bind.h"
#include "foodtrack/batch.h"
#include "python_stages.h"

namespace foodtrack::python {
namespace {

MeasureOptions ReadOptions(py::handle options, py::handle progress, py::handle log) {
  auto read = FromPython<MeasureOptions>(options, "");
  read.on_progress = ProgressTo(progress);
  read.on_log = LogTo(log);
  return read;
}

// The profile, or why there is none. It is taken now, so that a pickled result has it too.
py::object HandOf(const Result& result) {
  try {
    return ToPython(CalibrateHand(result));
  } catch (const Error& error) {
    return ToPython(std::string_view(error.what()));
  }
}

// The result's JSON, and what that leaves out.
py::tuple Parts(Result result) {
  const py::object json = ToPython(ToJson(result));
  const py::object hand = HandOf(result);
  py::list states;
  for (Item& item : result.items) states.append(ToPython(std::move(item.states)));
  return py::make_tuple(json, states, hand);
}

/// The run's workers may be waiting for the GIL, so it is never destroyed by a thread that has it.
class OpenRun {
 public:
  explicit OpenRun(std::unique_ptr<Pipeline::Run> run) : run_(std::move(run)) {}
  OpenRun(const OpenRun&) = delete;
  OpenRun& operator=(const OpenRun&) = delete;
  ~OpenRun() { Close(); }

  void Push(py::handle value) {
    auto frame = ReadFields<Frame>(value, "frame");  // The run checks it, and knows its number.
    Use([&](Pipeline::Run& run) { run.Push(std::move(frame)); });
  }
  py::object Guide() {
    return ToPython(Use([](const Pipeline::Run& run) { return run.Guide(); }));
  }
  py::tuple Finish() {
    return Parts(Use([](Pipeline::Run& run) { return run.Finish(); }));
  }
  void Close() noexcept {
    std::shared_ptr<Pipeline::Run> run = std::move(run_);
    if (!run) return;
    const InLibrary in_library;
    run.reset();
  }

 private:
  // A callback or another thread may close the run meanwhile, so the call holds it too.
  template <typename Work>
  std::invoke_result_t<Work, Pipeline::Run&> Use(const Work& work) {
    if (!run_) RefuseValue("the run", "was finished or closed");
    StopIfEnding();
    std::shared_ptr<Pipeline::Run> held = run_;
    try {
      const InLibrary in_library;
      return work(*std::exchange(held, nullptr));
    } catch (const py::error_already_set& error) {
      // A failed run throws this very object from every call, but pybind11 can raise it only once.
      PyErr_Restore(error.type().inc_ref().ptr(), error.value().inc_ref().ptr(),
                    error.trace().inc_ref().ptr());
      throw py::error_already_set();
    }
  }

  std::shared_ptr<Pipeline::Run> run_;
};

Pipeline MakePipeline(py::handle models, py::handle progress, const py::dict& given,
                      py::handle weights) {
  Stages stages;
  if (!models.is_none()) {
    const ModelOptions options = ReadModels(models, progress);
    stages = WithoutGil([&] { return DefaultStages(options); });
  }
  Replace(given, stages);
  stages.weights.merge(FromPython<std::map<std::string, std::string>>(weights, "weights"));
  return Pipeline(std::move(stages));
}

std::unique_ptr<OpenRun> Start(const Pipeline& pipeline, py::handle options, py::handle progress,
                               py::handle log) {
  const MeasureOptions read = ReadOptions(options, progress, log);
  return std::make_unique<OpenRun>(WithoutGil([&] { return pipeline.Start(read); }));
}

py::tuple Measure(const Pipeline& pipeline, FrameSource& recording, py::handle options,
                  py::handle progress, py::handle log) {
  const MeasureOptions read = ReadOptions(options, progress, log);
  return Parts(WithoutGil([&] { return pipeline.Measure(recording, read); }));
}

py::object Batch(const Pipeline& pipeline, py::handle paths, py::handle out, py::handle options,
                 py::handle progress, py::handle log) {
  const auto inputs = FromPython<std::vector<std::filesystem::path>>(paths, "inputs");
  const auto table = FromPython<std::filesystem::path>(out, "out");
  const MeasureOptions read = ReadOptions(options, progress, log);
  return ToPython(WithoutGil([&] { return MeasureBatch(pipeline, inputs, table, read); }));
}

}  // namespace

void BindPipeline(py::module_& module) {
  py::class_<FrameSource>(module, "FrameSource")
      .def(py::init([](py::handle value) {
        const auto path = FromPython<std::filesystem::path>(value, "path");
        return WithoutGil([&] { return OpenRecording(path); });
      }))
      .def("next",
           [](FrameSource& source) { return ToPython(WithoutGil([&] { return source.Next(); })); })
      .def("expected_frames",
           [](const FrameSource& source) { return ToPython(source.ExpectedFrames()); });

  py::class_<OpenRun>(module, "Run")
      .def("push", &OpenRun::Push)
      .def("guide", &OpenRun::Guide)
      .def("finish", &OpenRun::Finish)
      .def("close", &OpenRun::Close);

  py::class_<Pipeline>(module, "Pipeline")
      .def(py::init(&MakePipeline))
      .def("start", Start)
      .def("measure", Measure)
      .def("measure_batch", Batch);

  module.def("check_options",
             [](py::handle options) { FromPython<MeasureOptions>(options, "").Validate(); });
  module.def("set_thread_count",
             [](py::handle threads) { SetThreadCount(FromPython<int>(threads, "threads")); });
}

}  // namespace foodtrack::python
