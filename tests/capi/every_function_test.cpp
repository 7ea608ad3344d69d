// Calls every exported function with one bad argument at a time, and usable ones around it.
#include <array>
#include <cmath>
#include <set>
#include <vector>

#include "capi/support.h"
#include "support/scratch.h"

namespace foodtrack::capi {
namespace {

template <typename Visit>
void ForEachFunction(const Visit& visit) {
#include "every_function.inc"
}

template <typename T>
concept IsSized = requires(T value) { value.struct_size; };

/// A usable argument of each type for one call of the named function.
class Arguments {
 public:
  explicit Arguments(std::string function) : function_(std::move(function)) {}

  template <typename T>
  T Of() {
    using Pointee = std::remove_const_t<std::remove_pointer_t<T>>;
    if constexpr (std::is_arithmetic_v<T>) {
      return std::is_same_v<T, size_t> && !Is("ft_frame_set_hands") ? 0 : 1;
    } else {
      return Find(std::type_identity<Pointee>());
    }
  }

 private:
  template <typename T>
  using Tag = std::type_identity<T>;

  bool Is(const char* prefix) const { return function_.starts_with(prefix); }

  template <typename T>
  T* Keep(T value) {
    return static_cast<T*>(kept_.emplace_back(std::make_shared<T>(std::move(value))).get());
  }
  template <typename Handle>
  Handle* Hold(const Owned<Handle>& handle) {
    return *Keep(handle);
  }

  template <IsSized Struct>
  Struct* Find(Tag<Struct>) {
    Struct value{sizeof value};
    Fill(value);
    return Keep(value);
  }
  void Fill(auto&) {}
  void Fill(ft_image& image) { image = {sizeof image, 1, 1, kBytes, 3}; }
  void Fill(ft_mask& mask) { mask = {sizeof mask, 1, 1, kBytes, 1}; }
  void Fill(ft_depth& depth) { depth = {sizeof depth, 1, 1, &kMeters, 4}; }
  void Fill(ft_camera& camera) { camera = {sizeof camera, {1, 1}}; }
  void Fill(ft_mesh& mesh) { mesh = MeshOf(TrueMesh()); }
  void Fill(ft_point& point) { point.sighting_count = 1; }
  void Fill(ft_model_options& options) { options.forbid_download = 1; }

  template <typename Handle>
  Handle** Find(Tag<Handle*>) {
    const std::shared_ptr<Handle*> out(new Handle*(), [](Handle** made) {
      if constexpr (!std::is_const_v<Handle>) Destroy(*made);
      delete made;
    });
    kept_.push_back(out);
    return out.get();
  }
  size_t* Find(Tag<size_t>) { return Keep(size_t{}); }
  double* Find(Tag<double>) { return Keep(Eigen::Matrix4d::Identity().eval())->data(); }
  const char* Find(Tag<char>) {
    if (Is("ft_hand_profile_read")) {
      Check(ft_hand_profile_write(Sized(ft_hand_profile{0, 180, 0.02, 1}), path_.c_str()));
    }
    return path_.c_str();
  }

  ft_frame* Find(Tag<ft_frame>) {
    ft_frame* frame = Hold(FrameOf(ShortClip()[0]));
    SetTruePose(frame);
    Check(ft_frame_set_device_pose(frame, Of<double*>()));
    Check(ft_frame_set_hands(frame, Of<ft_hand*>(), 1));
    return frame;
  }
  ft_frame_list* Find(Tag<ft_frame_list>) {
    ft_frame_list* list = Hold(Make(ft_frame_list_create));
    Check(ft_frame_list_add(list, Of<ft_frame*>()));
    return list;
  }
  ft_trajectory* Find(Tag<ft_trajectory>) {
    ft_trajectory* trajectory = Hold(Make(ft_trajectory_create, Of<ft_frame_list*>(), nullptr));
    Check(ft_trajectory_add_point(trajectory, Of<ft_point*>(), Of<ft_sighting*>()));
    return trajectory;
  }
  ft_scale* Find(Tag<ft_scale>) {
    ft_scale* scale = Hold(Make(ft_scale_create));
    Check(ft_scale_add_evidence(scale, Sized(ft_evidence{0, "ruler", 1, 0.1})));
    return scale;
  }
  ft_recording* Find(Tag<ft_recording>) {
    return Hold(Make(ft_recording_open, FOODTRACK_SOURCE_DIR "/examples/sample"));
  }
  ft_depth_list* Find(Tag<ft_depth_list>) { return Hold(Make(ft_depth_list_create, 1)); }
  ft_trajectory_list* Find(Tag<ft_trajectory_list>) {
    return Hold(Make(ft_trajectory_list_create));
  }
  ft_surface* Find(Tag<ft_surface>) { return Hold(Make(ft_surface_create)); }
  ft_repair* Find(Tag<ft_repair>) {
    static const Owned repair = Make(ft_repair_mesh, Of<ft_mesh*>(), 1);
    return repair;
  }
  ft_result* Find(Tag<ft_result>) {
    static const Owned result = Measure(TruePipeline());
    return result;
  }
  ft_pipeline* Find(Tag<ft_pipeline>) { return Hold(TruePipeline()); }
  ft_run* Find(Tag<ft_run>) { return Hold(Make(ft_run_start, TruePipeline(), nullptr)); }

  ft_stage* Find(Tag<ft_stage>) {
    const auto drop = [](void*, ft_frame*, ft_frame_list*) -> ft_status { return FT_OK; };
    if (Is("ft_segmenter")) {
      return Hold(Make(ft_segmenter_create_custom, Sized(ft_segmenter_callbacks{.push = drop})));
    }
    if (Is("ft_super_resolver")) {
      const Sized callbacks(ft_super_resolver_callbacks{.push = drop});
      return Hold(Make(ft_super_resolver_create_custom, callbacks));
    }
    if (Is("ft_depth_estimator")) return Hold(Make(ft_depth_estimator_create_sensor));
    if (Is("ft_pose_tracker")) return Hold(Make(ft_pose_tracker_create));
    if (Is("ft_reconstructor")) return Hold(Make(ft_reconstructor_create));
    if (Is("ft_scaler")) return Hold(Make(ft_scaler_create));
    const Sized callbacks(
        ft_hand_detector_callbacks{.push = [](void*, ft_frame*) -> ft_status { return FT_OK; }});
    return Hold(Make(ft_hand_detector_create_custom, callbacks));
  }
  ft_stage_run* Find(Tag<ft_stage_run>) {
    const ft_stage* stage = Of<ft_stage*>();
    if (Is("ft_segmenter")) return Hold(Make(ft_segmenter_start, stage, nullptr));
    if (Is("ft_super_resolver")) return Hold(Make(ft_super_resolver_start, stage));
    if (Is("ft_pose_tracker")) return Hold(Make(ft_pose_tracker_start, stage));
    return Hold(Make(ft_hand_detector_start, stage));
  }

  static constexpr std::uint8_t kBytes[3] = {};
  static constexpr float kMeters = 1;
  const std::string function_;
  const ScratchFolder folder_;
  const std::string path_ = folder_ / "file.ply";
  std::vector<std::shared_ptr<void>> kept_;
};

/// For each argument that `spoil` takes, calls the function with that one spoilt. Notes, as
/// "function/place", the calls that were not refused with those words.
template <typename Spoil, typename... Params>
void SpoilEach(const std::string& name, ft_status (*function)(Params...), const Spoil& spoil,
               const char* words, std::set<std::string>& accepted) {
  constexpr std::array<bool, sizeof...(Params)> kApplies{std::is_invocable_v<Spoil, Params&>...};
  for (std::size_t place = 0; place < kApplies.size(); ++place) {
    if (!kApplies[place]) continue;
    Arguments source(name);
    std::size_t next = 0;
    [[maybe_unused]] const auto make = [&]<typename T>(std::type_identity<T>) {
      T argument = source.Of<T>();
      if constexpr (std::is_invocable_v<Spoil, T&>) {
        if (next == place) spoil(argument);
      }
      ++next;
      return argument;
    };
    const ft_status status =
        std::apply(function, std::tuple{make(std::type_identity<Params>())...});
    if (!testing::Value(status, IsRefused(words)))
      accepted.insert(name + "/" + std::to_string(place));
  }
}

TEST(EveryFunction, RefusesNullUnlessItIsOptional) {
  std::set<std::string> accepted;
  ForEachFunction([&]<typename Return, typename... Params>(const std::string& name,
                                                           Return (*function)(Params...)) {
    if (name == "ft_set_error" || name.starts_with("ft_version") || name == "ft_last_error" ||
        name == "ft_status_name") {
      return;
    }
    if constexpr (std::is_void_v<Return>) {
      function(Params()...);
    } else if constexpr (std::is_same_v<Return, double>) {
      EXPECT_TRUE(std::isnan(function(Params()...))) << name;
    } else if constexpr (!std::is_same_v<Return, ft_status>) {
      EXPECT_FALSE(function(Params()...)) << name;
    } else if (name == "ft_result_outcome") {
      EXPECT_EQ(function(Params()...), 0);
    } else {
      SpoilEach(name, function, [](auto*& pointer) { pointer = nullptr; }, "is NULL", accepted);
    }
  });
  const std::set<std::string> optional = {"ft_depth_list_get/3",
                                          "ft_depth_list_set/2",
                                          "ft_frame_create/1",
                                          "ft_frame_get_depth/2",
                                          "ft_frame_get_image/2",
                                          "ft_frame_set_depth/1",
                                          "ft_frame_set_depth/2",
                                          "ft_frame_set_device_pose/1",
                                          "ft_frame_set_mask/1",
                                          "ft_frame_set_object_pose/1",
                                          "ft_hand_detector_create/0",
                                          "ft_pipeline_create/0",
                                          "ft_pipeline_measure/2",
                                          "ft_pipeline_set_stage/2",
                                          "ft_reconstructor_reconstruct/2",
                                          "ft_run_start/1",
                                          "ft_scaler_estimate/3",
                                          "ft_segmenter_create/0",
                                          "ft_segmenter_start/1",
                                          "ft_surface_get/1",
                                          "ft_surface_get/2",
                                          "ft_trajectory_create/1"};
  EXPECT_EQ(accepted, optional);
}

TEST(EveryFunction, RefusesAStructOfAnImpossibleSize) {
  for (const size_t size : {size_t{0}, sizeof(void*), size_t{21}, ~size_t{7}}) {
    std::set<std::string> accepted;
    int spoilt = 0;
    const auto spoil = [&]<IsSized Struct>(Struct*& pointer) {
      const_cast<size_t&>(pointer->struct_size) = size;
      ++spoilt;
    };
    ForEachFunction(
        [&]<typename Return, typename... Params>(const char* name, Return (*function)(Params...)) {
          if constexpr (std::is_same_v<Return, ft_status>) {
            SpoilEach(name, function, spoil, "struct_size", accepted);
          }
        });
    EXPECT_THAT(accepted, testing::IsEmpty()) << size;
    EXPECT_GT(spoilt, 50);
  }
}

}  // namespace
}  // namespace foodtrack::capi
