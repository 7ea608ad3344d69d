#include <cmath>

#include "handles.h"
#include "mesh.h"

using namespace foodtrack;
using namespace foodtrack::capi;

namespace {

const Item& ItemOf(const ft_result* result, size_t index) {
  return At(Unwrap(result).result.items, index, "item");
}

}  // namespace

ft_outcome ft_result_outcome(const ft_result* result) {
  if (result == nullptr) return 0;
  switch (UnwrapOrNull(result)->result.status) {
    case Status::kOk:
      return FT_MEASURED;
    case Status::kNoTarget:
      return FT_NO_TARGET;
    case Status::kTooFewViews:
      return FT_TOO_FEW_VIEWS;
    case Status::kTrackingFailed:
      return FT_TRACKING_FAILED;
    case Status::kNoScale:
      break;
  }
  return FT_NO_SCALE;
}

const char* ft_result_message(const ft_result* result) {
  return result != nullptr ? UnwrapOrNull(result)->result.message.c_str() : nullptr;
}

double ft_result_volume_ml(const ft_result* result) {
  if (ft_result_outcome(result) != FT_MEASURED) return NAN;
  return UnwrapOrNull(result)->result.items.front().states.front().volume_ml;
}

const char* ft_result_hint(const ft_result* result, size_t index) {
  if (result == nullptr) return nullptr;
  const std::vector<std::string>& hints = UnwrapOrNull(result)->result.hints;
  return index < hints.size() ? hints[index].c_str() : nullptr;
}

const char* ft_result_json(const ft_result* result) {
  return result != nullptr ? UnwrapOrNull(result)->json.c_str() : nullptr;
}

void ft_result_destroy(ft_result* result) { Destroy(result); }

ft_status ft_result_get_info(const ft_result* result, ft_result_info* info) {
  return Guard([&] {
    const Result& ours = Unwrap(result).result;
    Write({.item_count = ours.items.size(),
           .focal_px = ours.focal_px.value_or(NAN),
           .frames_read = ours.frames_read,
           .frames_dropped = ours.frames_dropped,
           .frames_tracked = ours.frames_tracked},
          info, "info");
  });
}

ft_status ft_result_get_item(const ft_result* result, size_t index, ft_item* item) {
  return Guard([&] {
    const Item& ours = ItemOf(result, index);
    Write({.state_count = ours.states.size(), .scale = Lend<const ft_scale>(ours.scale)}, item,
          "item");
  });
}

ft_status ft_result_get_state(const ft_result* result, size_t item, size_t index, ft_state* state) {
  return Guard([&] {
    const ShapeState& ours = At(ItemOf(result, item).states, index, "state");
    const Eigen::Vector3d& size_mm = ours.dimensions_mm;
    Write({.start_s = ours.start_s,
           .end_s = ours.end_s,
           .volume_ml = ours.volume_ml,
           .volume_interval_ml = {ours.volume_interval_ml.low, ours.volume_interval_ml.high},
           .dimensions_mm = {size_mm.x(), size_mm.y(), size_mm.z()},
           .seen_fraction = ours.seen_fraction},
          state, "state");
  });
}

ft_status ft_result_get_mesh(const ft_result* result, size_t item, size_t state, ft_mesh* mesh) {
  return Guard(
      [&] { Write(ViewOf(At(ItemOf(result, item).states, state, "state").mesh), mesh, "mesh"); });
}
