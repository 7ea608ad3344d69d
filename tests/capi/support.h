#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>

#include "foodtrack/foodtrack_c.h"
#include "synthetic/shot.h"

namespace foodtrack::capi {

inline constexpr std::tuple kDestructors{
    ft_frame_destroy,      ft_recording_destroy,  ft_repair_destroy,  ft_result_destroy,
    ft_scale_destroy,      ft_pipeline_destroy,   ft_run_destroy,     ft_frame_list_destroy,
    ft_depth_list_destroy, ft_trajectory_destroy, ft_surface_destroy, ft_trajectory_list_destroy,
    ft_stage_destroy,      ft_stage_run_destroy};

template <typename Handle>
void Destroy(Handle* handle) {
  std::get<void (*)(Handle*)>(kDestructors)(handle);
}

/// Owns a handle, and passes for it.
template <typename Handle>
class Owned {
 public:
  Owned() = default;
  explicit Owned(Handle* handle) : handle_(handle, Destroy<Handle>) {}
  operator Handle*() const { return handle_.get(); }

 private:
  std::shared_ptr<Handle> handle_;
};

inline void Check(ft_status status) {
  if (status != FT_OK) throw std::runtime_error(ft_last_error());
}

/// Calls a function whose last argument receives a handle.
template <typename... Params, typename... Args>
auto Make(ft_status (*create)(Params...), const Args&... args) {
  std::remove_pointer_t<std::tuple_element_t<sizeof...(Args), std::tuple<Params...>>> handle{};
  Check(create(args..., &handle));
  return Owned(handle);
}

/// Calls a function whose last argument is a struct to fill.
template <typename... Params, typename... Args>
auto Get(ft_status (*get)(Params...), const Args&... args) {
  std::remove_pointer_t<std::tuple_element_t<sizeof...(Args), std::tuple<Params...>>> filled{
      sizeof filled};
  Check(get(args..., &filled));
  return filled;
}

/// Gives a struct its size, and an address until the end of the statement.
template <typename Struct>
struct Sized : Struct {
  explicit Sized(const Struct& fields = {}) : Struct(fields) { this->struct_size = sizeof(Struct); }
  operator const Struct*() const { return this; }
};

MATCHER_P2(FailsWith, status, words, "") {
  *result_listener << "with \"" << ft_last_error() << '"';
  return arg == status && std::string(ft_last_error()).find(words) != std::string::npos;
}

inline auto IsRefused(const std::string& words) { return FailsWith(FT_ERROR_BAD_INPUT, words); }

ft_mesh MeshOf(const Mesh& mesh);

/// With all that the keyframe has, but for its object pose.
Owned<ft_frame> FrameOf(const Keyframe& keyframe);
void SetTruePose(ft_frame* frame);

/// Three seconds of a turning potato, in small frames.
const synthetic::Clip& ShortClip();
const Mesh& TrueMesh();

/// Stages, in C callbacks, that know the truth of the potato and so cost nothing.
ft_pose_tracker_callbacks TrueTracker();
ft_reconstructor_callbacks TrueReconstructor();
ft_scaler_callbacks TrueScaler();
Owned<ft_pipeline> TruePipeline();

/// Pushes the clip and finishes, and gives the first status that is not `FT_OK`.
ft_status TryMeasure(const ft_pipeline* pipeline, const ft_measure_options* options,
                     const synthetic::Clip& clip, ft_result** out);
Owned<ft_result> Measure(const ft_pipeline* pipeline, const ft_measure_options* options = nullptr,
                         const synthetic::Clip& clip = ShortClip());

}  // namespace foodtrack::capi
