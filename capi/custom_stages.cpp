// The stages' C++ interfaces, implemented by tables of callbacks.
#include "mesh.h"
#include "options.h"
#include "stage.h"

namespace foodtrack::capi {
namespace {

/// Owns the table's `user_data`.
template <typename Interface, typename Callbacks>
class Custom : public Interface {
 public:
  using Table = Callbacks;

  explicit Custom(const Table& table) : table_(table) {}
  Custom(const Custom&) = delete;
  Custom& operator=(const Custom&) = delete;
  ~Custom() override {
    if (table_.destroy != nullptr) table_.destroy(table_.user_data);
  }

 protected:
  const Table table_;
};

/// Owns the state of one clip. Whoever starts a run keeps its stage alive.
template <typename Stage, typename Table>
class CustomRun : public Stage::Run {
 public:
  template <typename... Args>
  CustomRun(const Table& table, std::string kind, Args... args)
      : table_(table), kind_(std::move(kind)), state_(table.user_data) {
    Invoke(kind_ + "'s start", table_.start, table_.user_data, args..., &state_);
  }
  CustomRun(const CustomRun&) = delete;
  CustomRun& operator=(const CustomRun&) = delete;
  ~CustomRun() override {
    if (table_.stop != nullptr) table_.stop(state_);
  }

 protected:
  template <typename Callback, typename... Args>
  void Call(const char* name, Callback Table::* callback, Args... args) const {
    Invoke(kind_ + "'s " + name, table_.*callback, state_, args...);
  }

 private:
  const Table table_;
  const std::string kind_;
  void* state_;
};

/// The run of a stage that takes frames and gives them back.
template <typename Stage, typename Table>
class FrameRun final : public CustomRun<Stage, Table> {
 public:
  using CustomRun<Stage, Table>::CustomRun;

  std::vector<Frame> Push(Frame frame) override {
    Keyframe lent{std::move(frame)};
    return Collect("push", &Table::push, Lend<ft_frame>(lent));
  }
  std::vector<Frame> Finish() override { return Collect("finish", &Table::finish); }

 private:
  template <typename... Args>
  std::vector<Frame> Collect(Args... args) {
    FrameList done;
    this->Call(args..., Lend<ft_frame_list>(done));
    std::vector<Frame> frames;
    for (Keyframe& entry : done) frames.push_back(std::move(entry.frame));
    return frames;
  }
};

struct CustomHandDetector final : Custom<HandDetector, ft_hand_detector_callbacks> {
  struct HandRun final : CustomRun<HandDetector, Table> {
    using CustomRun::CustomRun;
    std::vector<Hand> Push(const Frame& frame) override {
      Keyframe lent{frame};
      lent.frame.hands.reset();
      Call("push", &Table::push, Lend<ft_frame>(lent));
      return lent.frame.hands.value_or(std::vector<Hand>());
    }
  };

  using Custom::Custom;
  std::unique_ptr<Run> Start() const override {
    return std::make_unique<HandRun>(table_, "the hand detector");
  }
};

struct CustomSegmenter final : Custom<Segmenter, ft_segmenter_callbacks> {
  using Custom::Custom;
  std::unique_ptr<Run> Start(const Target& target) const override {
    ft_target view{.struct_size = sizeof view};
    if (target.point_px) view.point_px = target.point_px->data();
    Eigen::Vector4d box_px;
    if (target.box_px) {
      box_px << target.box_px->min(), target.box_px->max();
      view.box_px = box_px.data();
    }
    return std::make_unique<FrameRun<Segmenter, Table>>(table_, "the segmenter", &view);
  }
};

struct CustomSuperResolver final : Custom<SuperResolver, ft_super_resolver_callbacks> {
  using Custom::Custom;
  std::unique_ptr<Run> Start() const override {
    return std::make_unique<FrameRun<SuperResolver, Table>>(table_, "the super-resolver");
  }
};

struct CustomDepthEstimator final : Custom<DepthEstimator, ft_depth_estimator_callbacks> {
  using Custom::Custom;
  DepthList Estimate(std::span<const Keyframe> window) const override {
    const FrameList frames(window.begin(), window.end());
    DepthList depths(window.size());
    Invoke("the depth estimator", table_.estimate, table_.user_data,
           Lend<const ft_frame_list>(frames), Lend<ft_depth_list>(depths));
    return depths;
  }
};

struct CustomPoseTracker final : Custom<PoseTracker, ft_pose_tracker_callbacks> {
  struct TrackerRun final : CustomRun<PoseTracker, Table> {
    using CustomRun::CustomRun;
    void Push(const Frame& frame) override {
      const Keyframe lent{frame};
      Call("push", &Table::push, Lend<const ft_frame>(lent));
    }
    std::vector<Eigen::Vector3d> Sights() const override {
      const double* numbers = nullptr;
      std::size_t count = 0;
      Call("get_sights", &Table::get_sights, &numbers, &count);
      RequireArray(numbers, count, "the pose tracker's array of sights");
      std::vector<Eigen::Vector3d> sights(count);
      for (std::size_t i = 0; i < count; ++i) sights[i] = Eigen::Vector3d(numbers + 3 * i);
      return sights;
    }
    std::vector<Trajectory> Finish() override {
      std::vector<Trajectory> states;
      Call("finish", &Table::finish, Lend<ft_trajectory_list>(states));
      return states;
    }
  };

  using Custom::Custom;
  std::unique_ptr<Run> Start() const override {
    return std::make_unique<TrackerRun>(table_, "the pose tracker");
  }
};

struct CustomReconstructor final : Custom<Reconstructor, ft_reconstructor_callbacks> {
  using Custom::Custom;
  Surface Reconstruct(const Trajectory& trajectory,
                      std::span<const std::optional<DepthMap>> depths) const override {
    const DepthList list(depths.begin(), depths.end());
    Surface surface;
    Invoke("the reconstructor", table_.reconstruct, table_.user_data,
           Lend<const ft_trajectory>(trajectory),
           list.empty() ? nullptr : Lend<const ft_depth_list>(list), Lend<ft_surface>(surface));
    return surface;
  }
};

struct CustomScaler final : Custom<Scaler, ft_scaler_callbacks> {
  using Custom::Custom;
  std::optional<Scale> Estimate(const Trajectory& trajectory, const Mesh& mesh,
                                const KnownSizes& known) const override {
    const ft_mesh mesh_view = ViewOf(mesh);
    const ft_hand_profile profile = ViewOf(known.hand_profile.value_or(HandProfile()));
    const ft_known_sizes sizes{.struct_size = sizeof sizes,
                               .length_mm = known.length_mm.value_or(0),
                               .hand_length_mm = known.hand_length_mm.value_or(0),
                               .hand_profile = known.hand_profile ? &profile : nullptr};
    Scale scale;
    Invoke("the scaler", table_.estimate, table_.user_data, Lend<const ft_trajectory>(trajectory),
           &mesh_view, &sizes, Lend<ft_scale>(scale));
    return scale.evidence.empty() ? std::nullopt : std::optional(std::move(scale));
  }
};

/// `required` are the members of the table that may not be null, which `names` lists.
template <typename Implementation, typename... Members>
ft_status CreateCustom(const typename Implementation::Table* callbacks, ft_stage** out,
                       std::string_view names, Members... required) {
  return Guard([&] {
    Require(out, "out") = nullptr;
    const auto table = Read(callbacks, "callbacks");
    if (((table.*required == nullptr) || ...)) Refuse("callbacks must have {}", names);
    // The handle comes first: once the stage exists, a failure would call `destroy`.
    auto handle = std::make_unique<AnyStage>();
    *handle = std::make_shared<const Implementation>(table);
    *out = Lend<ft_stage>(*handle.release());
  });
}

}  // namespace
}  // namespace foodtrack::capi

using namespace foodtrack::capi;

ft_status ft_hand_detector_create_custom(const ft_hand_detector_callbacks* callbacks,
                                         ft_stage** out) {
  return CreateCustom<CustomHandDetector>(callbacks, out, "push",
                                          &ft_hand_detector_callbacks::push);
}

ft_status ft_segmenter_create_custom(const ft_segmenter_callbacks* callbacks, ft_stage** out) {
  return CreateCustom<CustomSegmenter>(callbacks, out, "push", &ft_segmenter_callbacks::push);
}

ft_status ft_super_resolver_create_custom(const ft_super_resolver_callbacks* callbacks,
                                          ft_stage** out) {
  return CreateCustom<CustomSuperResolver>(callbacks, out, "push",
                                           &ft_super_resolver_callbacks::push);
}

ft_status ft_depth_estimator_create_custom(const ft_depth_estimator_callbacks* callbacks,
                                           ft_stage** out) {
  return CreateCustom<CustomDepthEstimator>(callbacks, out, "estimate",
                                            &ft_depth_estimator_callbacks::estimate);
}

ft_status ft_pose_tracker_create_custom(const ft_pose_tracker_callbacks* callbacks,
                                        ft_stage** out) {
  return CreateCustom<CustomPoseTracker>(callbacks, out, "push and finish",
                                         &ft_pose_tracker_callbacks::push,
                                         &ft_pose_tracker_callbacks::finish);
}

ft_status ft_reconstructor_create_custom(const ft_reconstructor_callbacks* callbacks,
                                         ft_stage** out) {
  return CreateCustom<CustomReconstructor>(callbacks, out, "reconstruct",
                                           &ft_reconstructor_callbacks::reconstruct);
}

ft_status ft_scaler_create_custom(const ft_scaler_callbacks* callbacks, ft_stage** out) {
  return CreateCustom<CustomScaler>(callbacks, out, "estimate", &ft_scaler_callbacks::estimate);
}
