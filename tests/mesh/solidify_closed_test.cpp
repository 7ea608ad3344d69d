#include <gmock/gmock.h>

#include "mesh/repair.h"
#include "mesh/shapes.h"
#include "mesh/solid_check.h"

namespace foodtrack {
namespace {

TEST(RepairWithoutCgal, GivesCgalsAnswerForASolid) {
  const Mesh core = Scaled(Sphere(4), Point::Constant(0.5));
  for (const Mesh& mesh : {Painted(Sphere()), Inverted(Tilted(Cube())), Join(CubeFaces(2)),
                           Join({Cube(), Cube({3, 0, 0})}), Join({Sphere(8), Inverted(core)}),
                           Scaled(Sphere(), {1, 1, 0.02})}) {
    const RepairResult result = RepairWith(SolidifyClosed, mesh);
    ASSERT_NO_FATAL_FAILURE(ExpectSolid(result));
    const RepairResult full = RepairMesh(mesh);
    EXPECT_NEAR(*result.volume / full.volume.value(), 1, 1e-12);
    EXPECT_EQ(result.report.flipped_triangles, full.report.flipped_triangles);
    EXPECT_EQ(result.report.shells, full.report.shells);
    EXPECT_EQ(result.mesh.colors.size(), mesh.colors.size());
  }
}

TEST(RepairWithoutCgal, RefusesWhatItWouldMeasureWrongly) {
  const Mesh core = Scaled(Sphere(4), Point::Constant(0.5));
  const std::pair<Mesh, const char*> cases[] = {
      {Without(Sphere(), [](const Point& point) { return point.z() > 0.9; }), "open"},
      {Join({Cube(Point::Zero(), 4), Cube({0.6, 0.3, 0.2}, 4)}), "overlap"},
      {Join({Sphere(8), core}), "overlap"},
      {Join({Cube({3, 0, 0}), Inverted(core)}), "inward"}};
  for (const auto& [mesh, fault] : cases) {
    const RepairResult result = RepairWith(SolidifyClosed, mesh);
    EXPECT_EQ(result.status, RepairStatus::kUnrepairable);
    EXPECT_THAT(result.message, testing::ContainsRegex(std::string(fault) + ".*no CGAL"));
    EXPECT_FALSE(result.volume);
  }
}

}  // namespace
}  // namespace foodtrack
