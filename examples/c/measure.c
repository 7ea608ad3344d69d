/* Measures a recording, and prints the volume and its interval. */
#include <foodtrack/foodtrack_c.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) {
    fputs("Usage: c_measure RECORDING [LENGTH_MM]\n", stderr);
    return 2;
  }
  const double length_mm = argc == 3 ? strtod(argv[2], NULL) : 0;
  int exit_status = 0;

  ft_known_sizes known = {.struct_size = sizeof known, .length_mm = length_mm};
  ft_measure_options options = {.struct_size = sizeof options, .known = &known};
  ft_state whole = {.struct_size = sizeof whole};
  ft_pipeline* pipeline = NULL;
  ft_result* result = NULL;
  if (ft_pipeline_create(NULL, &pipeline) != FT_OK ||
      ft_pipeline_measure(pipeline, argv[1], &options, &result) != FT_OK) {
    fprintf(stderr, "%s\n", ft_last_error());
    exit_status = 2;
  } else if (ft_result_outcome(result) != FT_MEASURED) {
    fprintf(stderr, "%s\n", ft_result_message(result));
    exit_status = 1;
  } else if (ft_result_get_state(result, 0, 0, &whole) == FT_OK) {
    printf("%g mL (%g to %g)\n", whole.volume_ml, whole.volume_interval_ml[0],
           whole.volume_interval_ml[1]);
  }
  ft_result_destroy(result);
  ft_pipeline_destroy(pipeline);
  return exit_status;
}
