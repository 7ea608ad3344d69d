/* Replaces the segmenter: whatever is not green is the food. Prints the result as JSON. */
#include <foodtrack/foodtrack_c.h>
#include <stdio.h>
#include <stdlib.h>

static void label(const ft_image* rgb, uint8_t* labels) {
  for (int y = 0; y < rgb->height; ++y) {
    const uint8_t* pixel = rgb->data + y * rgb->stride;
    for (int x = 0; x < rgb->width; ++x, pixel += 3) {
      const int is_green = pixel[1] > pixel[0] + 40 && pixel[1] > pixel[2] + 40;
      *labels++ = is_green ? FT_LABEL_BACKGROUND : FT_LABEL_FOOD;
    }
  }
}

static ft_status segment(void* run, ft_frame* frame, ft_frame_list* done) {
  (void)run;
  ft_image rgb = {.struct_size = sizeof rgb};
  ft_status status = ft_frame_get_image(frame, &rgb, NULL);
  if (status != FT_OK) return status;
  uint8_t* labels = malloc((size_t)rgb.width * rgb.height);
  if (labels == NULL) return ft_set_error(FT_ERROR_OUT_OF_MEMORY, "no memory for a mask");
  label(&rgb, labels);
  const ft_mask mask = {.struct_size = sizeof mask,
                        .width = rgb.width,
                        .height = rgb.height,
                        .data = labels,
                        .stride = rgb.width};
  status = ft_frame_set_mask(frame, &mask);
  free(labels);
  return status == FT_OK ? ft_frame_list_add(done, frame) : status;
}

static ft_status use_green_screen(ft_pipeline* pipeline) {
  const ft_segmenter_callbacks callbacks = {.struct_size = sizeof callbacks, .push = segment};
  ft_stage* stage = NULL;
  ft_status status = ft_segmenter_create_custom(&callbacks, &stage);
  if (status == FT_OK) status = ft_pipeline_set_stage(pipeline, FT_ROLE_SEGMENTER, stage);
  ft_stage_destroy(stage); /* The pipeline shares it. */
  return status;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("Usage: c_green_screen RECORDING\n", stderr);
    return 2;
  }
  ft_pipeline* pipeline = NULL;
  ft_result* result = NULL;
  ft_status status = ft_pipeline_create(NULL, &pipeline);
  if (status == FT_OK) status = use_green_screen(pipeline);
  if (status == FT_OK) status = ft_pipeline_measure(pipeline, argv[1], NULL, &result);
  if (status == FT_OK) {
    puts(ft_result_json(result));
  } else {
    fprintf(stderr, "%s\n", ft_last_error());
  }
  ft_result_destroy(result);
  ft_pipeline_destroy(pipeline);
  return status == FT_OK ? 0 : 2;
}
