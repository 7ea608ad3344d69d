#include "python_stages.h"

#include "gil.h"
#include "records.h"

namespace foodtrack::python {
namespace {

/// A Python object whose methods any thread may call.
class Callee {
 public:
  explicit Callee(py::handle object) : object_(Keep(object)) {}

  template <typename Answer, typename... Arguments>
  Answer Call(const char* method, Arguments... arguments) const {
    const InPython in_python;
    const py::handle object(object_.get());
    const py::object answer = object.attr(method)(ToPython(std::move(arguments))...);
    if constexpr (std::same_as<Answer, Callee>) {
      if (answer.is_none()) RefuseType(answer, Describe(method), "a run");
      return Callee(answer);
    } else if constexpr (!std::is_void_v<Answer>) {
      return FromPython<Answer>(answer, Describe(method));
    }
  }

 private:
  std::string Describe(const char* method) const {
    return std::string(Py_TYPE(object_.get())->tp_name) + '.' + method + "()";
  }

  Kept object_;
};

template <typename Interface>
struct Adapter : Interface {
  explicit Adapter(Callee callee) : callee(std::move(callee)) {}
  Callee callee;
};

struct PythonHandDetector final : Adapter<HandDetector> {
  struct PythonRun final : Adapter<Run> {
    using Adapter::Adapter;
    std::vector<Hand> Push(const Frame& frame) override {
      return callee.Call<std::vector<Hand>>("push", frame);
    }
  };
  using Adapter::Adapter;
  std::unique_ptr<Run> Start() const override {
    return std::make_unique<PythonRun>(callee.Call<Callee>("start"));
  }
};

template <typename Run>
struct FramesRun final : Adapter<Run> {
  using Adapter<Run>::Adapter;
  std::vector<Frame> Push(Frame frame) override {
    return this->callee.template Call<std::vector<Frame>>("push", std::move(frame));
  }
  std::vector<Frame> Finish() override {
    return this->callee.template Call<std::vector<Frame>>("finish");
  }
};

struct PythonSegmenter final : Adapter<Segmenter> {
  using Adapter::Adapter;
  std::unique_ptr<Run> Start(const Target& target) const override {
    return std::make_unique<FramesRun<Run>>(callee.Call<Callee>("start", target));
  }
};

struct PythonSuperResolver final : Adapter<SuperResolver> {
  using Adapter::Adapter;
  std::unique_ptr<Run> Start() const override {
    return std::make_unique<FramesRun<Run>>(callee.Call<Callee>("start"));
  }
};

using Depths = std::vector<std::optional<DepthMap>>;

struct PythonDepthEstimator final : Adapter<DepthEstimator> {
  using Adapter::Adapter;
  Depths Estimate(std::span<const Keyframe> window) const override {
    return callee.Call<Depths>("estimate", std::vector(window.begin(), window.end()));
  }
};

struct PythonPoseTracker final : Adapter<PoseTracker> {
  struct PythonRun final : Adapter<Run> {
    using Adapter::Adapter;
    void Push(const Frame& frame) override { callee.Call<void>("push", frame); }
    std::vector<Eigen::Vector3d> Sights() const override {
      return callee.Call<std::vector<Eigen::Vector3d>>("sights");
    }
    std::vector<Trajectory> Finish() override {
      return callee.Call<std::vector<Trajectory>>("finish");
    }
  };
  using Adapter::Adapter;
  std::unique_ptr<Run> Start() const override {
    return std::make_unique<PythonRun>(callee.Call<Callee>("start"));
  }
};

struct PythonReconstructor final : Adapter<Reconstructor> {
  using Adapter::Adapter;
  Surface Reconstruct(const Trajectory& trajectory,
                      std::span<const std::optional<DepthMap>> depths) const override {
    return callee.Call<Surface>("reconstruct", trajectory, Depths(depths.begin(), depths.end()));
  }
};

struct PythonScaler final : Adapter<Scaler> {
  using Adapter::Adapter;
  std::optional<Scale> Estimate(const Trajectory& trajectory, const Mesh& mesh,
                                const KnownSizes& known) const override {
    return callee.Call<std::optional<Scale>>("estimate", trajectory, mesh, known);
  }
};

template <typename PythonStage, typename Stage>
void ReplaceOne(const py::dict& given, const char* name, std::shared_ptr<const Stage>& stage) {
  if (!given.contains(name)) return;
  const py::object object = given[name];
  if (object.is_none()) {
    stage = nullptr;
  } else if (py::isinstance<Stage>(object)) {
    stage = object.cast<std::shared_ptr<Stage>>();
  } else {
    stage = std::make_shared<PythonStage>(Callee(object));
  }
}

}  // namespace

void Replace(const py::dict& given, Stages& stages) {
  ReplaceOne<PythonHandDetector>(given, "hand_detector", stages.hand_detector);
  ReplaceOne<PythonSegmenter>(given, "segmenter", stages.segmenter);
  ReplaceOne<PythonSuperResolver>(given, "super_resolver", stages.super_resolver);
  ReplaceOne<PythonDepthEstimator>(given, "unposed_depth", stages.unposed_depth);
  ReplaceOne<PythonPoseTracker>(given, "pose_tracker", stages.pose_tracker);
  ReplaceOne<PythonDepthEstimator>(given, "posed_depth", stages.posed_depth);
  ReplaceOne<PythonReconstructor>(given, "reconstructor", stages.reconstructor);
  ReplaceOne<PythonScaler>(given, "scaler", stages.scaler);
}

}  // namespace foodtrack::python
