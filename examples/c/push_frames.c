/* Feeds frames from memory as a camera app does, shows guidance, and prints the result as JSON.
 * Standard input stands in for the camera:
 *
 *   ffmpeg -i lunch.mov -s 1280x720 -r 30 -pix_fmt nv12 -f rawvideo - | c_push_frames
 */
#include <foodtrack/foodtrack_c.h>
#include <stdio.h>

enum { kWidth = 1280, kHeight = 720, kFramesPerSecond = 30 };

static ft_status push(ft_run* run, const uint8_t* luma, const uint8_t* chroma, double time_s) {
  const ft_image image = {.struct_size = sizeof image,
                          .format = FT_PIXEL_NV12,
                          .width = kWidth,
                          .height = kHeight,
                          .data = luma,
                          .stride = kWidth,
                          .chroma = chroma,
                          .chroma_stride = kWidth};
  ft_guidance guidance = {.struct_size = sizeof guidance};
  ft_frame* frame = NULL;
  ft_status status = ft_frame_create(&image, NULL, time_s, &frame);
  if (status == FT_OK) status = ft_run_push(run, frame);
  if (status == FT_OK) status = ft_run_get_guidance(run, &guidance);
  if (status == FT_OK)
    fprintf(stderr, "%3.0f%% seen. %s\n", 100 * guidance.coverage, guidance.hint);
  ft_frame_destroy(frame);
  return status;
}

int main(void) {
  static uint8_t pixels[kWidth * kHeight * 3 / 2];
  /* A pipe can wait for us. For a camera, set .live = 1. */
  const ft_measure_options options = {.struct_size = sizeof options, .live = 0};
  ft_pipeline* pipeline = NULL;
  ft_run* run = NULL;
  ft_result* result = NULL;

  ft_status status = ft_pipeline_create(NULL, &pipeline);
  if (status == FT_OK) status = ft_run_start(pipeline, &options, &run);
  for (int i = 0; status == FT_OK && fread(pixels, sizeof pixels, 1, stdin) == 1; ++i) {
    status = push(run, pixels, pixels + kWidth * kHeight, (double)i / kFramesPerSecond);
  }
  if (status == FT_OK) status = ft_run_finish(run, &result);
  if (status == FT_OK) {
    puts(ft_result_json(result));
  } else {
    fprintf(stderr, "%s\n", ft_last_error());
  }

  ft_result_destroy(result);
  ft_run_destroy(run);
  ft_pipeline_destroy(pipeline);
  return status == FT_OK ? 0 : 2;
}
