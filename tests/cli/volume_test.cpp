#include "command_line.h"

namespace foodtrack {
namespace {

using testing::HasSubstr;

// A tetrahedron of volume 1000, without its slanted face.
constexpr std::string_view kOpenCorner =
    "OFF\n4 3 0\n0 0 0\n15 0 0\n0 20 0\n0 0 20\n3 0 2 1\n3 0 1 3\n3 2 0 3\n";

TEST_F(CommandLine, VolumeRepairsAMeshAndSavesItInMetres) {
  folder_.Write("a.off", kOpenCorner);
  const Outcome outcome = Foodtrack("volume a.off --unit cm --json --mesh b.ply");
  EXPECT_EQ(outcome.exit_status, 0);
  EXPECT_EQ(outcome.Json().at("status"), "ok");
  EXPECT_NEAR(outcome.Json().at("volume_ml"), 1000, 1e-6);
  EXPECT_EQ(outcome.Json().at("repair").at("holes"), 1);
  EXPECT_THAT(Foodtrack("volume b.ply").out,
              testing::AllOf(HasSubstr(" 1000 mL"), HasSubstr("none needed")));
  EXPECT_THAT(Foodtrack("volume a.off --unit mm").out,
              testing::AllOf(HasSubstr(" 1 mL"), HasSubstr("closed 1 hole\n")));
}

TEST_F(CommandLine, VolumeRefusesASheet) {
  folder_.Write("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
  const Outcome outcome = Foodtrack("volume a.obj --json --mesh b.ply");
  EXPECT_EQ(outcome.exit_status, 1);
  EXPECT_EQ(outcome.Json().at("status"), "sheet");
  EXPECT_TRUE(outcome.Json().at("volume_ml").is_null());
  EXPECT_FALSE(exists(folder_ / "b.ply"));
}

TEST_F(CommandLine, VolumeRefusesBadArguments) {
  folder_.Write("a.off", kOpenCorner);
  ASSERT_EQ(Foodtrack("volume a.off --mesh b.ply").exit_status, 0);
  for (const std::string arguments :
       {"absent.ply", "a.off --unit inch", "a.off --mesh b.fbx", "b.ply --mesh ./b.ply"}) {
    const Outcome outcome = Foodtrack("volume --json " + arguments);
    EXPECT_EQ(outcome.exit_status, 2) << arguments;
    EXPECT_EQ(outcome.Json().at("status"), "bad_input");
  }
}

}  // namespace
}  // namespace foodtrack
