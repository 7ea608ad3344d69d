#pragma once

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "arguments.h"
#include "foodtrack/reconstructor.h"
#include "foodtrack/result.h"

namespace foodtrack::capi {

using FrameList = std::vector<Keyframe>;
using DepthList = std::vector<std::optional<DepthMap>>;

struct ResultHandle {
  Result result;
  std::string json;
};

/// A handle's struct is never defined: the pointer is that of the C++ object named here. So a part
/// of a larger object, such as a trajectory's keyframes, can be lent with no copy.
template <typename Handle>
struct Behind;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define FOODTRACK_HANDLE(Handle, Object)          \
  template <>                                     \
  struct Behind<Handle> {                         \
    using Type = Object;                          \
    static constexpr const char* kName = #Handle; \
  }
// NOLINTEND(bugprone-macro-parentheses)

FOODTRACK_HANDLE(ft_frame, Keyframe);
FOODTRACK_HANDLE(ft_frame_list, FrameList);
FOODTRACK_HANDLE(ft_depth_list, DepthList);
FOODTRACK_HANDLE(ft_trajectory, Trajectory);
FOODTRACK_HANDLE(ft_trajectory_list, std::vector<Trajectory>);
FOODTRACK_HANDLE(ft_surface, Surface);
FOODTRACK_HANDLE(ft_scale, Scale);
FOODTRACK_HANDLE(ft_result, ResultHandle);

/// Keeps the handle's constness.
template <typename Handle, typename Object = Behind<std::remove_const_t<Handle>>::Type>
using ObjectOf = std::conditional_t<std::is_const_v<Handle>, const Object, Object>;

template <typename Handle>
ObjectOf<Handle>* UnwrapOrNull(Handle* handle) {
  return reinterpret_cast<ObjectOf<Handle>*>(handle);
}

template <typename Handle>
ObjectOf<Handle>& Unwrap(Handle* handle) {
  if (handle == nullptr) Refuse("the {} is NULL", Behind<std::remove_const_t<Handle>>::kName);
  return *UnwrapOrNull(handle);
}

template <typename Handle>
Handle* Lend(ObjectOf<Handle>& object) {
  return reinterpret_cast<Handle*>(&object);
}

/// Stores a new handle to what `make` returns: the object, or an optional one.
template <typename Handle, typename Make>
ft_status Create(Handle** out, const Make& make) noexcept {
  return Guard([&] {
    Require(out, "out") = nullptr;
    std::optional<ObjectOf<Handle>> object = make();
    if (!object) return;
    *out = Lend<Handle>(*std::make_unique<ObjectOf<Handle>>(*std::move(object)).release());
  });
}

template <typename Handle>
void Destroy(Handle* handle) noexcept {
  delete UnwrapOrNull(handle);
}

}  // namespace foodtrack::capi
