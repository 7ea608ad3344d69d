#include <cstdlib>
#include <filesystem>

#include "foodtrack/mesh_io.h"
#include "mesh/solid_check.h"
#include "support/scratch.h"

namespace foodtrack {
namespace {

struct RealMesh {
  const char* file;
  RepairStatus status = RepairStatus::kOk;
  std::optional<double> volume;
  double relative_tolerance = 0;
};

void PrintTo(const RealMesh& mesh, std::ostream* out) { *out << mesh.file; }

class RealMeshes : public testing::TestWithParam<RealMesh> {};

TEST_P(RealMeshes, AreClosedOrRefusedForTheRightReason) {
  const char* data = std::getenv("FOODTRACK_TEST_DATA");
  const auto folder = std::filesystem::path(data != nullptr ? data : "") / "broken-meshes";
  if (!exists(folder)) GTEST_SKIP() << "set FOODTRACK_TEST_DATA to a folder with broken-meshes/";
  const RealMesh& truth = GetParam();
  const RepairResult result = RepairMesh(ReadMesh(folder / truth.file));
  ASSERT_EQ(ToString(result.status), ToString(truth.status)) << result.message;
  if (truth.status != RepairStatus::kOk) return;
  ExpectSolid(result);
  if (truth.volume) {
    EXPECT_NEAR(*result.volume / *truth.volume, 1, truth.relative_tolerance);
  }

  // STL has floats and no indices, so it is the hardest format to stay closed in.
  const ScratchFolder scratch;
  WriteMesh(result.mesh, scratch / "repaired.stl");
  const RepairResult again = RepairMesh(ReadMesh(scratch / "repaired.stl"));
  EXPECT_EQ(ToString(again.report.method), "none");
  EXPECT_NEAR(again.volume.value_or(0) / *result.volume, 1, 1e-4);
}

constexpr RepairStatus kOk = RepairStatus::kOk;
const RealMesh kMeshes[] = {
    {"intact/libigl_bunny.off", kOk, 753.934e-6, 1e-6},
    {"trimesh_bunny.ply", kOk, 754e-6, 0.01},
    {"pymeshfix_bunny.ply", kOk, 24776, 0.02},
    {"trimesh_shared_edge.stl", kOk, 2, 1e-12},
    {"trimesh_multibody.stl", kOk, 0.00742322, 1e-6},
    // That is its convex hull, whose base lies at the lowest point of a wavy rim.
    {"pmp_hemisphere.off", kOk, 1.7825, 0.01},
    {"pymeshfix_planar.ply", RepairStatus::kSheet},
    {"trimesh_soup.stl", RepairStatus::kLooseTriangles},
    {"common_beetle.obj"},
    {"common_teapot.obj"},
    {"libigl_camel.obj"},
    {"libigl_cow.off"},
    {"libigl_halftunnel.off"},
    {"libigl_lion.off"},
    {"libigl_truck.obj"},
    {"orange_poisson.ply"},
    {"pmp_hole_capsule.off"},
    {"prickly_pear_poisson.ply"},
    {"trimesh_not_convex.obj"},
    {"trimesh_rabbit.obj"},
    {"trimesh_reference.obj"},
    {"trimesh_suzanne.ply"},
    {"trimesh_teapot.stl"},
};
INSTANTIATE_TEST_SUITE_P(, RealMeshes, testing::ValuesIn(kMeshes));

}  // namespace
}  // namespace foodtrack
