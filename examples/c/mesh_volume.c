/* Takes the volume of a mesh in plain arrays: the corner of a cube of 60 mm. */
#include <foodtrack/foodtrack_c.h>
#include <stdio.h>

int main(void) {
  const double vertices_mm[] = {0, 0, 0, 60, 0, 0, 0, 60, 0, 0, 0, 60};
  const int32_t triangles[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
  const ft_mesh mesh = {.struct_size = sizeof mesh,
                        .vertices = vertices_mm,
                        .vertex_count = 4,
                        .triangles = triangles,
                        .triangle_count = 4};
  double volume_ml = 0;
  const ft_status status = ft_mesh_volume_ml(&mesh, 0.001, &volume_ml);
  if (status != FT_OK) {
    fprintf(stderr, "%s\n", ft_last_error());
    return 2;
  }
  printf("%g mL\n", volume_ml);
  return 0;
}
