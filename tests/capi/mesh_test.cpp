#include <cmath>

#include "capi/support.h"
#include "support/scratch.h"

namespace foodtrack::capi {
namespace {

// A cube of side 2. Its last two triangles are its top.
constexpr double kVertices[] = {0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0,
                                0, 0, 2, 2, 0, 2, 2, 2, 2, 0, 2, 2};
constexpr int32_t kTriangles[] = {0, 2, 1, 0, 3, 2, 0, 1, 5, 0, 5, 4, 1, 2, 6, 1, 6, 5,
                                  2, 3, 7, 2, 7, 6, 3, 0, 4, 3, 4, 7, 4, 5, 6, 4, 6, 7};

Sized<ft_mesh> Cube(size_t triangles = 12) {
  return Sized(ft_mesh{0, kVertices, 8, kTriangles, triangles});
}

TEST(CMesh, IsRepairedAndMeasuredInItsUnit) {
  const Owned repair = Make(ft_repair_mesh, Cube(10), 0.01);
  const ft_repair_info info = Get(ft_repair_get_info, repair);
  EXPECT_EQ(info.outcome, FT_REPAIR_OK);
  EXPECT_STREQ(info.method, "filled");
  EXPECT_EQ(info.holes, 1);
  EXPECT_NEAR(info.volume_ml, 8, 1e-6);
  EXPECT_NEAR(info.added_area_fraction, 1.0 / 6, 0.02);
  EXPECT_THAT(ft_repair_json(repair), testing::HasSubstr("\"holes\": 1"));

  const ft_mesh closed = Get(ft_repair_get_mesh, repair);
  double volume_ml = 0;
  Check(ft_mesh_volume_ml(&closed, 0.1, &volume_ml));
  EXPECT_NEAR(volume_ml, 8000, 1e-3);
}

TEST(CMesh, KeepsItsColoursThroughAFile) {
  const ScratchFolder folder;
  const std::vector<uint8_t> colors(24, 200);
  Sized cube = Cube();
  cube.colors = colors.data();
  Check(ft_mesh_write(cube, (folder / "cube.ply").c_str()));
  const Owned repair = Make(ft_repair_file, (folder / "cube.ply").c_str(), 1);
  const ft_mesh read = Get(ft_repair_get_mesh, repair);
  ASSERT_EQ(read.vertex_count, 8);
  EXPECT_EQ(read.colors[23], 200);
  EXPECT_EQ(ft_mesh_write(cube, (folder / "absent/cube.ply").c_str()), FT_ERROR_WRITE_FAILED);
}

TEST(CMesh, GivesNoVolumeForASheetOrBadArrays) {
  const Owned repair = Make(ft_repair_mesh, Cube(2), 1);
  EXPECT_EQ(Get(ft_repair_get_info, repair).outcome, FT_REPAIR_SHEET);
  EXPECT_EQ(Get(ft_repair_get_mesh, repair).triangle_count, 0);

  double volume_ml = 0;
  EXPECT_THAT(ft_mesh_volume_ml(Cube(2), 1, &volume_ml), IsRefused("sheet"));
  EXPECT_TRUE(std::isnan(volume_ml));
  EXPECT_THAT(ft_mesh_volume_ml(Cube(), 0, &volume_ml), IsRefused("meters_per_unit"));
  EXPECT_THAT(ft_mesh_volume_ml(Cube(-1), 1, &volume_ml), IsRefused("entries"));
  EXPECT_THAT(ft_mesh_volume_ml(Sized(ft_mesh{0, kVertices, 7, kTriangles, 12}), 1, &volume_ml),
              IsRefused("uses vertex 7"));
  EXPECT_THAT(ft_mesh_volume_ml(Sized(ft_mesh{0, nullptr, 8, kTriangles, 12}), 1, &volume_ml),
              IsRefused("vertices is NULL"));
}

}  // namespace
}  // namespace foodtrack::capi
