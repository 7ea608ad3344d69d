// The handles that pass between stages.
#include <cmath>

#include "foodtrack/mesh_repair.h"
#include "handles.h"
#include "mesh.h"
#include "pictures.h"

using namespace foodtrack;
using namespace foodtrack::capi;

namespace {

template <typename List>
size_t LengthOf(const List* list) {
  return list != nullptr ? UnwrapOrNull(list)->size() : 0;
}

template <typename Entry, typename List>
const Entry* EntryOf(const List* list, size_t index) {
  return index < LengthOf(list) ? Lend<const Entry>((*UnwrapOrNull(list))[index]) : nullptr;
}

}  // namespace

ft_status ft_frame_list_create(ft_frame_list** out) {
  return Create(out, [] { return FrameList(); });
}

ft_status ft_frame_list_add(ft_frame_list* list, const ft_frame* frame) {
  return Guard([&] { Unwrap(list).push_back(Unwrap(frame)); });
}

size_t ft_frame_list_size(const ft_frame_list* list) { return LengthOf(list); }

const ft_frame* ft_frame_list_at(const ft_frame_list* list, size_t index) {
  return EntryOf<ft_frame>(list, index);
}

void ft_frame_list_destroy(ft_frame_list* list) { Destroy(list); }

ft_status ft_depth_list_create(size_t size, ft_depth_list** out) {
  return Create(out, [&] {
    RequireCount(size, "a depth list");
    return DepthList(size);
  });
}

ft_status ft_depth_list_set(ft_depth_list* list, size_t index, const ft_depth* depth,
                            const ft_camera* camera) {
  return Guard([&] {
    At(Unwrap(list), index, "place") =
        depth != nullptr ? std::optional(From(depth, camera, nullptr)) : std::nullopt;
  });
}

size_t ft_depth_list_size(const ft_depth_list* list) { return LengthOf(list); }

ft_status ft_depth_list_get(const ft_depth_list* list, size_t index, ft_depth* depth,
                            ft_camera* camera) {
  return Guard([&] {
    const std::optional<DepthMap>& map = At(Unwrap(list), index, "place");
    Write(map ? ViewOf(*map) : ft_depth{}, depth, "depth");
    WriteIfWanted(map ? ViewOf(map->camera) : ft_camera{}, camera, "camera");
  });
}

void ft_depth_list_destroy(ft_depth_list* list) { Destroy(list); }

ft_status ft_trajectory_create(const ft_frame_list* keyframes, const ft_trajectory_info* info,
                               ft_trajectory** out) {
  return Create(out, [&] {
    const ft_trajectory_info given = ReadOrDefault(info, "info");
    if (!(given.focal_factor >= 0 && std::isfinite(given.focal_factor))) {
      Refuse("info->focal_factor is {:g}, but must be positive", given.focal_factor);
    }
    for (const auto& [frame, cam_from_object] : Unwrap(keyframes)) {
      if (!frame.mask || !cam_from_object) {
        Refuse("the keyframe at {:g} s lacks a mask or an object pose", frame.time_s);
      }
    }
    return Trajectory{.keyframes = Unwrap(keyframes),
                      .tracked_frames = given.tracked_frames,
                      .focal_factor = given.focal_factor != 0 ? given.focal_factor : 1,
                      .lost_a_part = given.lost_a_part != 0};
  });
}

ft_status ft_trajectory_add_point(ft_trajectory* trajectory, const ft_point* point,
                                  const ft_sighting* sightings) {
  return Guard([&] {
    Trajectory& ours = Unwrap(trajectory);
    const ft_point given = Read(point, "point");
    SurfacePoint added{Eigen::Vector3d(given.position)};
    if (!added.position.allFinite()) Refuse("point->position is not finite");
    for (const ft_sighting& sighting : ReadArray(sightings, given.sighting_count, "sightings")) {
      At(ours.keyframes, sighting.keyframe, "keyframe");
      const Eigen::Vector2d pixel(sighting.pixel);
      if (!pixel.allFinite()) Refuse("a sighting's pixel is not finite");
      added.sightings.push_back({static_cast<int>(sighting.keyframe), pixel});
    }
    ours.points.push_back(std::move(added));
  });
}

const ft_frame_list* ft_trajectory_keyframes(const ft_trajectory* trajectory) {
  if (trajectory == nullptr) return nullptr;
  return Lend<const ft_frame_list>(UnwrapOrNull(trajectory)->keyframes);
}

size_t ft_trajectory_point_count(const ft_trajectory* trajectory) {
  return trajectory != nullptr ? UnwrapOrNull(trajectory)->points.size() : 0;
}

ft_status ft_trajectory_get_info(const ft_trajectory* trajectory, ft_trajectory_info* info) {
  return Guard([&] {
    const Trajectory& ours = Unwrap(trajectory);
    Write({.tracked_frames = ours.tracked_frames,
           .focal_factor = ours.focal_factor,
           .lost_a_part = ours.lost_a_part},
          info, "info");
  });
}

ft_status ft_trajectory_get_point(const ft_trajectory* trajectory, size_t index, ft_point* point) {
  return Guard([&] {
    const SurfacePoint& ours = At(Unwrap(trajectory).points, index, "point");
    Write({.position = {ours.position.x(), ours.position.y(), ours.position.z()},
           .sighting_count = ours.sightings.size()},
          point, "point");
  });
}

ft_status ft_trajectory_get_sighting(const ft_trajectory* trajectory, size_t point, size_t index,
                                     ft_sighting* sighting) {
  return Guard([&] {
    const auto& ours =
        At(At(Unwrap(trajectory).points, point, "point").sightings, index, "sighting");
    Write(
        {.keyframe = static_cast<size_t>(ours.keyframe), .pixel = {ours.pixel.x(), ours.pixel.y()}},
        sighting, "sighting");
  });
}

void ft_trajectory_destroy(ft_trajectory* trajectory) { Destroy(trajectory); }

ft_status ft_trajectory_list_create(ft_trajectory_list** out) {
  return Create(out, [] { return std::vector<Trajectory>(); });
}

ft_status ft_trajectory_list_add(ft_trajectory_list* list, const ft_trajectory* trajectory) {
  return Guard([&] { Unwrap(list).push_back(Unwrap(trajectory)); });
}

size_t ft_trajectory_list_size(const ft_trajectory_list* list) { return LengthOf(list); }

const ft_trajectory* ft_trajectory_list_at(const ft_trajectory_list* list, size_t index) {
  return EntryOf<ft_trajectory>(list, index);
}

void ft_trajectory_list_destroy(ft_trajectory_list* list) { Destroy(list); }

ft_status ft_surface_create(ft_surface** out) {
  return Create(out, [] { return Surface(); });
}

ft_status ft_surface_set(ft_surface* surface, const ft_mesh* mesh, const ft_surface_info* info) {
  return Guard([&] {
    const ft_surface_info given = Read(info, "info");
    Mesh copy = From(mesh);
    if (!copy.triangles.empty()) ValidateMesh(copy);
    Unwrap(surface) = {.mesh = std::move(copy),
                       .seen_fraction = given.seen_fraction,
                       .volume_sigma = given.volume_sigma,
                       .outline_error = given.outline_error};
  });
}

ft_status ft_surface_get(const ft_surface* surface, ft_mesh* mesh, ft_surface_info* info) {
  return Guard([&] {
    const Surface& ours = Unwrap(surface);
    WriteIfWanted(ViewOf(ours.mesh), mesh, "mesh");
    WriteIfWanted({.seen_fraction = ours.seen_fraction,
                   .volume_sigma = ours.volume_sigma,
                   .outline_error = ours.outline_error},
                  info, "info");
  });
}

void ft_surface_destroy(ft_surface* surface) { Destroy(surface); }
