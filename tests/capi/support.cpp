#include "capi/support.h"

#include <algorithm>
#include <vector>

namespace foodtrack::capi {
namespace {

using RowMajorPose = Eigen::Matrix<double, 4, 4, Eigen::RowMajor>;

Sized<ft_camera> CameraOf(const Camera& camera) {
  return Sized(ft_camera{.focal_px = {camera.focal_px.x(), camera.focal_px.y()},
                         .centre_px = {camera.centre_px.x(), camera.centre_px.y()}});
}

void SetHands(const std::vector<Hand>& hands, ft_frame* frame) {
  std::vector<ft_hand> list(hands.size() + 1, Sized<ft_hand>());
  for (std::size_t i = 0; i < hands.size(); ++i) {
    for (int j = 0; j < FT_HAND_JOINTS; ++j) {
      std::ranges::copy(hands[i].joints_px[j], list[i].joints_px[j]);
    }
  }
  Check(ft_frame_set_hands(frame, list.data(), hands.size()));
}

}  // namespace

ft_mesh MeshOf(const Mesh& mesh) {
  return {sizeof(ft_mesh), mesh.vertices[0].data(), mesh.vertices.size(), mesh.triangles[0].data(),
          mesh.triangles.size()};
}

Owned<ft_frame> FrameOf(const Keyframe& keyframe) {
  const Frame& source = keyframe.frame;
  const int width = source.camera.width, height = source.camera.height;
  const Sized image(
      ft_image{0, width, height, source.image.row(0), static_cast<size_t>(source.image.stride())});
  const Owned frame = Make(ft_frame_create, image, CameraOf(source.camera), source.time_s);
  Check(ft_frame_set_index(frame, source.index));
  if (const auto& mask = source.mask) {
    Check(ft_frame_set_mask(frame, Sized(ft_mask{0, width, height, mask->labels.row(0),
                                                 static_cast<size_t>(mask->labels.stride())})));
  }
  if (const auto& map = source.depth) {
    const Sized depth(ft_depth{0, map->camera.width, map->camera.height, map->depth.row(0),
                               map->depth.stride() * sizeof(float)});
    Check(ft_frame_set_depth(frame, depth, CameraOf(map->camera)));
  }
  if (source.hands) SetHands(*source.hands, frame);
  return frame;
}

const synthetic::Clip& ShortClip() {
  static const synthetic::Clip clip =
      synthetic::Film({.camera = synthetic::Shot().camera.Resized(160, 120)}, 0, 3, 8);
  return clip;
}

const Mesh& TrueMesh() {
  static const Mesh mesh = synthetic::Potato().ToMesh();
  return mesh;
}

void SetTruePose(ft_frame* frame) {
  const double time_s = Get(ft_frame_get_info, frame).time_s;
  const Keyframe truth = synthetic::Render({.camera = Camera::Guess(2, 2)}, time_s);
  Check(ft_frame_set_object_pose(frame, RowMajorPose(truth.cam_from_object->matrix()).data()));
}

ft_pose_tracker_callbacks TrueTracker() {
  return {.struct_size = sizeof(ft_pose_tracker_callbacks),
          .start =
              [](void*, void** run) {
                return ft_frame_list_create(reinterpret_cast<ft_frame_list**>(run));
              },
          .stop = [](void* run) { ft_frame_list_destroy(static_cast<ft_frame_list*>(run)); },
          .push =
              [](void* run, const ft_frame* frame) {
                const Owned keyframe = Make(ft_frame_copy, frame);
                SetTruePose(keyframe);
                return ft_frame_list_add(static_cast<ft_frame_list*>(run), keyframe);
              },
          .finish =
              [](void* run, ft_trajectory_list* states) {
                const auto* keyframes = static_cast<ft_frame_list*>(run);
                if (ft_frame_list_size(keyframes) == 0) return ft_status{FT_OK};
                const Sized info(ft_trajectory_info{
                    .tracked_frames = static_cast<int64_t>(ft_frame_list_size(keyframes))});
                return ft_trajectory_list_add(states, Make(ft_trajectory_create, keyframes, info));
              }};
}

ft_reconstructor_callbacks TrueReconstructor() {
  return {
      .struct_size = sizeof(ft_reconstructor_callbacks),
      .reconstruct = [](void*, const ft_trajectory*, const ft_depth_list*, ft_surface* surface) {
        const ft_mesh mesh = MeshOf(TrueMesh());
        const Sized info(ft_surface_info{.seen_fraction = 0.75, .volume_sigma = 0.01});
        return ft_surface_set(surface, &mesh, info);
      }};
}

ft_scaler_callbacks TrueScaler() {
  return {.struct_size = sizeof(ft_scaler_callbacks),
          .estimate = [](void*, const ft_trajectory*, const ft_mesh*, const ft_known_sizes*,
                         ft_scale* scale) {
            return ft_scale_add_evidence(scale, Sized(ft_evidence{0, "truth", 1, 0.01}));
          }};
}

Owned<ft_pipeline> TruePipeline() {
  const Owned pipeline = Make(ft_pipeline_create_empty);
  Check(ft_pipeline_set_stage(pipeline, FT_ROLE_POSE_TRACKER,
                              Make(ft_pose_tracker_create_custom, Sized(TrueTracker()))));
  Check(ft_pipeline_set_stage(pipeline, FT_ROLE_RECONSTRUCTOR,
                              Make(ft_reconstructor_create_custom, Sized(TrueReconstructor()))));
  Check(ft_pipeline_set_stage(pipeline, FT_ROLE_SCALER,
                              Make(ft_scaler_create_custom, Sized(TrueScaler()))));
  return pipeline;
}

ft_status TryMeasure(const ft_pipeline* pipeline, const ft_measure_options* options,
                     const synthetic::Clip& clip, ft_result** out) {
  ft_run* run = nullptr;
  ft_status status = ft_run_start(pipeline, options, &run);
  const Owned owner(run);
  for (const Keyframe& keyframe : clip) {
    if (status == FT_OK) status = ft_run_push(run, FrameOf(keyframe));
  }
  return status == FT_OK ? ft_run_finish(run, out) : status;
}

Owned<ft_result> Measure(const ft_pipeline* pipeline, const ft_measure_options* options,
                         const synthetic::Clip& clip) {
  return Make(TryMeasure, pipeline, options, clip);
}

}  // namespace foodtrack::capi
