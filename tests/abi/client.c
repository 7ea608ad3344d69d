/* An app as it was compiled against the frozen header. It must run on every later library, so it
 * changes only when that header does. It measures a cube with stages of its own. */
#include <foodtrack/foodtrack_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect((condition), #condition)
#define CALL(call) EXPECT((call) == FT_OK)

enum { kSide = 64, kFrames = 12 };

static void expect(int holds, const char* condition) {
  if (holds) return;
  fprintf(stderr, "expected %s (last error: %s)\n", condition, ft_last_error());
  exit(1);
}

static int near(double value, double truth) {
  return value > 0.999 * truth && value < 1.001 * truth;
}

static ft_status segment(void* run, ft_frame* frame, ft_frame_list* done) {
  static uint8_t labels[kSide][kSide];
  ft_image rgb = {.struct_size = sizeof rgb};
  ft_camera camera = {.struct_size = sizeof camera};
  (void)run;
  CALL(ft_frame_get_image(frame, &rgb, &camera));
  EXPECT(rgb.width == kSide && rgb.data[0] == 200 && near(camera.focal_px[1], 80));
  for (int y = 16; y < 48; ++y) memset(&labels[y][16], FT_LABEL_FOOD, 32);
  const ft_mask mask = {.struct_size = sizeof mask,
                        .width = kSide,
                        .height = kSide,
                        .data = labels[0],
                        .stride = kSide};
  CALL(ft_frame_set_mask(frame, &mask));
  return ft_frame_list_add(done, frame);
}

/* The cube turns by a quarter about y from frame to frame. */
static ft_status track(void* keyframes, const ft_frame* frame) {
  static const double kCosines[] = {1, 0, -1, 0};
  const size_t turns = ft_frame_list_size(keyframes);
  const double c = kCosines[turns % 4], s = kCosines[(turns + 3) % 4];
  const double cam_from_object[16] = {c, 0, s, 0, 0, 1, 0, 0, -s, 0, c, 6, 0, 0, 0, 1};
  ft_frame* keyframe = NULL;
  CALL(ft_frame_copy(frame, &keyframe));
  CALL(ft_frame_set_object_pose(keyframe, cam_from_object));
  CALL(ft_frame_list_add(keyframes, keyframe));
  ft_frame_destroy(keyframe);
  return FT_OK;
}

static ft_status finish_tracking(void* keyframes, ft_trajectory_list* states) {
  const ft_trajectory_info info = {.struct_size = sizeof info, .tracked_frames = kFrames};
  ft_trajectory* trajectory = NULL;
  CALL(ft_trajectory_create(keyframes, &info, &trajectory));
  CALL(ft_trajectory_list_add(states, trajectory));
  ft_trajectory_destroy(trajectory);
  return FT_OK;
}

static ft_status reconstruct(void* user_data, const ft_trajectory* trajectory,
                             const ft_depth_list* depths, ft_surface* surface) {
  static const double kVertices[] = {-1, -1, -1, 1, -1, -1, 1, 1, -1, -1, 1, -1,
                                     -1, -1, 1,  1, -1, 1,  1, 1, 1,  -1, 1, 1};
  static const int32_t kTriangles[] = {0, 2, 1, 0, 3, 2, 0, 1, 5, 0, 5, 4, 1, 2, 6, 1, 6, 5,
                                       2, 3, 7, 2, 7, 6, 3, 0, 4, 3, 4, 7, 4, 5, 6, 4, 6, 7};
  const ft_mesh mesh = {.struct_size = sizeof mesh,
                        .vertices = kVertices,
                        .vertex_count = 8,
                        .triangles = kTriangles,
                        .triangle_count = 12};
  const ft_surface_info info = {.struct_size = sizeof info, .seen_fraction = 1};
  EXPECT(user_data == NULL && depths == NULL);
  EXPECT(ft_frame_list_size(ft_trajectory_keyframes(trajectory)) == kFrames);
  return ft_surface_set(surface, &mesh, &info);
}

static ft_status scale_by_length(void* user_data, const ft_trajectory* trajectory,
                                 const ft_mesh* mesh, const ft_known_sizes* known,
                                 ft_scale* scale) {
  const ft_evidence evidence = {.struct_size = sizeof evidence,
                                .source = "edge",
                                .meters_per_unit = known->length_mm / 2000,
                                .sigma = 0.01};
  EXPECT(user_data == NULL && trajectory != NULL && mesh->triangle_count == 12);
  return ft_scale_add_evidence(scale, &evidence);
}

static int32_t count_steps(const char* step, double fraction, void* steps) {
  EXPECT(strlen(step) > 0 && !(fraction > 1));
  ++*(int*)steps;
  return 0;
}

static void set_stage(ft_pipeline* pipeline, ft_role role, ft_stage* stage) {
  CALL(ft_pipeline_set_stage(pipeline, role, stage));
  ft_stage_destroy(stage);
}

static ft_pipeline* make_pipeline(ft_frame_list* keyframes) {
  const ft_segmenter_callbacks segmenter = {.struct_size = sizeof segmenter, .push = segment};
  const ft_pose_tracker_callbacks tracker = {.struct_size = sizeof tracker,
                                             .user_data = keyframes,
                                             .push = track,
                                             .finish = finish_tracking};
  const ft_reconstructor_callbacks reconstructor = {.struct_size = sizeof reconstructor,
                                                    .reconstruct = reconstruct};
  const ft_scaler_callbacks scaler = {.struct_size = sizeof scaler, .estimate = scale_by_length};
  ft_pipeline* pipeline = NULL;
  ft_stage* stage = NULL;
  CALL(ft_pipeline_create_empty(&pipeline));
  CALL(ft_segmenter_create_custom(&segmenter, &stage));
  set_stage(pipeline, FT_ROLE_SEGMENTER, stage);
  CALL(ft_pose_tracker_create_custom(&tracker, &stage));
  set_stage(pipeline, FT_ROLE_POSE_TRACKER, stage);
  CALL(ft_reconstructor_create_custom(&reconstructor, &stage));
  set_stage(pipeline, FT_ROLE_RECONSTRUCTOR, stage);
  CALL(ft_scaler_create_custom(&scaler, &stage));
  set_stage(pipeline, FT_ROLE_SCALER, stage);
  return pipeline;
}

static void push_frames(ft_run* run) {
  static const uint8_t kBgra[kSide * kSide * 4] = {0, 0, 200};
  const ft_image image = {.struct_size = sizeof image,
                          .format = FT_PIXEL_BGRA,
                          .width = kSide,
                          .height = kSide,
                          .data = kBgra,
                          .stride = sizeof kBgra / kSide};
  const ft_camera camera = {
      .struct_size = sizeof camera, .focal_px = {80, 80}, .centre_px = {31.5, 31.5}};
  for (int i = 0; i < kFrames; ++i) {
    ft_frame* frame = NULL;
    CALL(ft_frame_create(&image, &camera, i, &frame));
    CALL(ft_run_push(run, frame));
    ft_frame_destroy(frame);
  }
}

static void check_result(const ft_result* result) {
  ft_result_info info = {.struct_size = sizeof info};
  ft_item item = {.struct_size = sizeof item};
  ft_state state = {.struct_size = sizeof state};
  ft_scale_info scale = {.struct_size = sizeof scale};
  EXPECT(ft_result_outcome(result) == FT_MEASURED);
  CALL(ft_result_get_info(result, &info));
  EXPECT(info.item_count == 1 && info.frames_tracked == kFrames && near(info.focal_px, 80));
  CALL(ft_result_get_state(result, 0, 0, &state));
  EXPECT(near(state.volume_ml, 125) && near(state.end_s, kFrames - 1));
  CALL(ft_result_get_item(result, 0, &item));
  CALL(ft_scale_get_info(item.scale, &scale));
  EXPECT(strcmp(scale.source, "edge") == 0 && near(scale.meters_per_unit, 0.025));
}

int main(void) {
  int steps = 0;
  const ft_known_sizes known = {.struct_size = sizeof known, .length_mm = 50};
  const ft_measure_options options = {.struct_size = sizeof options,
                                      .known = &known,
                                      .on_progress = count_steps,
                                      .user_data = &steps};
  ft_frame_list* keyframes = NULL;
  ft_run* run = NULL;
  ft_result* result = NULL;
  EXPECT(ft_version_number() >= FT_VERSION_NUMBER);
  EXPECT(ft_run_push(NULL, NULL) == FT_ERROR_BAD_INPUT);

  CALL(ft_frame_list_create(&keyframes));
  ft_pipeline* pipeline = make_pipeline(keyframes);
  CALL(ft_run_start(pipeline, &options, &run));
  ft_pipeline_destroy(pipeline);
  push_frames(run);
  CALL(ft_run_finish(run, &result));
  ft_run_destroy(run);
  ft_frame_list_destroy(keyframes);

  check_result(result);
  EXPECT(steps > 0);
  ft_result_destroy(result);
  return 0;
}
