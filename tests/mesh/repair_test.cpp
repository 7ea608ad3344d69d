#include <ctime>
#include <numbers>
#include <random>

#include "foodtrack/mesh_repair.h"
#include "mesh/shapes.h"
#include "mesh/solid_check.h"
#include "support/refusal.h"

namespace foodtrack {
namespace {

using enum RepairMethod;
constexpr double kBall = 4 * std::numbers::pi / 3;

RepairReport ExpectVolume(const Mesh& mesh, double volume, double relative_tolerance = 1e-12) {
  const RepairResult result = RepairMesh(mesh);
  ExpectSolid(result);
  EXPECT_NEAR(result.volume.value_or(0) / volume, 1, relative_tolerance);
  return result.report;
}

void ExpectRefusal(const Mesh& mesh, RepairStatus status) {
  const RepairResult result = RepairMesh(mesh);
  EXPECT_EQ(ToString(result.status), ToString(status)) << result.message;
  EXPECT_EQ(result.volume, std::nullopt);
  EXPECT_TRUE(result.mesh.triangles.empty());
  EXPECT_THAT(result.message, testing::HasSubstr("encloses no volume"));
}

Mesh Dish(int cells, double curvature) {
  return Sheet(cells, [=](double u, double v) { return Point(u, v, curvature * (u * u + v * v)); });
}

// Each triangle gets vertices of its own, moved at random.
Mesh Shattered(const Mesh& mesh, double noise) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> error(-noise, noise);
  Mesh soup;
  for (Triangle triangle : mesh.triangles) {
    for (int& corner : triangle) {
      const Point shift{error(random), error(random), error(random)};
      soup.vertices.emplace_back(mesh.vertices[corner] + shift);
      corner = soup.vertices.size() - 1;
    }
    soup.triangles.push_back(triangle);
  }
  return soup;
}

TEST(Repair, ReturnsALargeSolidUnchangedAndQuickly) {
  const Mesh sphere = Painted(Sphere(92));
  ASSERT_GT(sphere.triangles.size(), 100'000);
  [[maybe_unused]] const std::clock_t start = std::clock();
  const RepairResult result = RepairMesh(sphere);
#if defined(NDEBUG) && !defined(__SANITIZE_ADDRESS__)
  EXPECT_LT(std::clock() - start, CLOCKS_PER_SEC);
#endif
  EXPECT_EQ(result.report.method, kNone);
  EXPECT_EQ(result.report.added_area_fraction, 0);
  EXPECT_TRUE(result.mesh.vertices == sphere.vertices);
  EXPECT_TRUE(result.mesh.triangles == sphere.triangles);
  EXPECT_TRUE(result.mesh.colors == sphere.colors);
  EXPECT_NEAR(result.volume.value(), kBall, 1e-3);
}

TEST(Repair, VolumeGrowsWithTheCubeOfSize) {
  for (const double size : {1e-6, 2.0, 1e6}) {
    const Mesh pair = Join({Cube(), Cube({0.5, 0.5, 0.5})});
    ExpectVolume(Scaled(pair, Point::Constant(size)), 1.875 * size * size * size, 1e-5);
  }
}

TEST(Repair, TurnsAFlippedFaceFarFromTheOrigin) {
  const Mesh tetrahedron{{{100, 100, 0}, {101, 100, 0}, {100, 101, 0}, {100, 100, 1}},
                         {{0, 1, 2}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}};
  EXPECT_EQ(ExpectVolume(tetrahedron, 1.0 / 6).flipped_triangles, 1);
}

TEST(Repair, TurnsMirroredPartsOutward) {
  EXPECT_EQ(ExpectVolume(Scaled(Cube(), {1, 1, -1}), 1).flipped_triangles, 12);
  EXPECT_EQ(ExpectVolume(Join({Cube(), Inverted(Cube({2, 0, 0}))}), 2).shells, 2);
  ExpectVolume(Join({Cube(), Inverted(Cube({0.5, 0.5, 0.5}))}), 1.875);
}

TEST(Repair, ClosesADomeWithAFlatBaseFarFromTheOrigin) {
  const Mesh dome = Without(Sphere(), [](const Point& p) { return p.z() < 0; });
  const RepairReport report =
      ExpectVolume(Moved(Tilted(dome), Eigen::Affine3d(Eigen::Translation3d(1e6, -1e6, 0))),
                   SignedVolume(Sphere()) / 2, 1e-8);
  EXPECT_EQ(report.holes, 1);
  EXPECT_NEAR(report.added_area_fraction, 1.0 / 3, 0.005);
}

TEST(Repair, CapsAWavyRimAtItsMeanHeight) {
  Mesh cup = Without(Cube(Point::Zero(), 8), [](const Point& p) { return p.z() == 1; });
  for (Point& vertex : cup.vertices) {
    if (vertex.z() == 1) vertex.z() += std::lround(8 * vertex.sum()) % 2 == 0 ? 0.02 : -0.02;
  }
  ExpectVolume(cup, 1, 1e-6);
}

TEST(Repair, FillsTwoHolesThatShareAVertex) {
  const Mesh cube = Without(Cube(Point::Zero(), 8), [](const Point& p) {
    const Eigen::Vector2d from_centre(p.x() - 0.5, p.y() - 0.5);
    return p.z() == 1 && from_centre.prod() > 0 && from_centre.cwiseAbs().maxCoeff() < 0.25;
  });
  const RepairReport report = ExpectVolume(cube, 1);
  EXPECT_EQ(report.holes, 2);
  EXPECT_NEAR(report.added_area_fraction, 2 * 0.25 * 0.25 / 6, 1e-9);
}

TEST(Repair, KeepsTheHollowOfAnUpturnedCupThatLacksItsRim) {
  const Mesh tube = Without(Cube({-0.5, -0.5, 0}), [](const Point& p) { return p.z() == 0; });
  ExpectVolume(Join({Scaled(tube, {2, 2, 1}), Inverted(Scaled(tube, {1, 1, 0.9}))}), 3.1, 1e-5);
}

TEST(Repair, KeepsColoursWhenItChangesTheSurface) {
  const RepairResult result =
      RepairMesh(Painted(Without(Sphere(), [](const Point& p) { return p.z() > 0.95; })));
  ASSERT_EQ(result.mesh.colors.size(), result.mesh.vertices.size());
  const Mesh expected = Painted(result.mesh);
  for (std::size_t i = 0; i < expected.colors.size(); ++i) {
    if (expected.vertices[i].z() < 0.9) {
      ASSERT_EQ(result.mesh.colors[i], expected.colors[i]);
    }
  }
}

TEST(Repair, CountsOverlapsOnce) {
  const Mesh coplanar = Join({Cube(), Cube({0.5, 0.5, 0})});
  const RepairReport report = ExpectVolume(coplanar, 1.75);
  EXPECT_EQ(report.method, kUnited);
  EXPECT_TRUE(report.self_intersecting);
  ExpectVolume(Tilted(coplanar), 1.75, 1e-4);
  EXPECT_EQ(ExpectVolume(Join({Cube(), Cube()}), 1).duplicate_triangles, 12);
}

TEST(Repair, TellsACavityFromAPartInside) {
  const Mesh outer = Scaled(Cube(), Point::Constant(3));
  const Mesh hollow = Join({outer, Inverted(Cube({1, 1, 1}))});
  EXPECT_EQ(ExpectVolume(hollow, 26).shells, 2);
  ExpectVolume(Inverted(hollow), 26);
  EXPECT_EQ(ExpectVolume(Join({outer, Cube({1, 1, 1})}), 27).shells, 1);
}

TEST(Repair, MeasuresPartsThatTouch) {
  EXPECT_EQ(ExpectVolume(Join({Cube(), Cube({1, 0, 0})}), 2).shells, 1);
  EXPECT_EQ(ExpectVolume(Join({Cube(), Cube({1, 1, 0})}), 2).non_manifold_edges, 1);
  EXPECT_EQ(ExpectVolume(Join({Cube(), Cube({1, 1, 1})}), 2).shells, 2);
}

TEST(Repair, RandomCubesOnALatticeHaveTheVolumeOfTheirCells) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    SCOPED_TRACE(trial);
    std::vector<Mesh> cubes;
    std::vector<bool> filled(5 * 5 * 5);  // Cells half a cube wide.
    for (int i = 0; i < 6; ++i) {
      const std::array corner = {random() % 4, random() % 4, random() % 4};
      cubes.push_back(Cube(Point(corner[0], corner[1], corner[2]) / 2));
      for (const int offset : {0, 1, 5, 6, 25, 26, 30, 31}) {
        filled[25 * corner[0] + 5 * corner[1] + corner[2] + offset] = true;
      }
    }
    const double volume = std::ranges::count(filled, true) / 8.0;
    ExpectVolume(Join(cubes), volume);
    if (trial < 5) ExpectVolume(Tilted(Join(cubes)), volume, 0.01);
  }
}

TEST(Repair, DropsAFinAndCollapsedTriangles) {
  Mesh cube = Cube();
  cube.vertices.emplace_back(-1, -1, -1);
  cube.triangles.push_back({cube.triangles[0][0], cube.triangles[0][1], 8});
  cube.triangles.push_back({2, 2, 3});
  const RepairReport report = ExpectVolume(cube, 1);
  EXPECT_EQ(report.degenerate_triangles, 1);
  EXPECT_GT(report.stray_area_fraction, 0.05);
}

TEST(Repair, SealsCracksLeftByRounding) {
  const RepairReport report = ExpectVolume(Shattered(Sphere(), 1e-4), SignedVolume(Sphere()), 1e-3);
  EXPECT_GT(report.sealed_vertices, 0);
  EXPECT_EQ(report.holes, 0);
}

TEST(Repair, WrapsPanelsWithGapsBetweenThem) {
  std::vector<Mesh> panels = CubeFaces();
  for (Mesh& panel : panels) {
    const Point centre = Bounds(panel).center();
    for (Point& vertex : panel.vertices) vertex += 0.01 * (centre - vertex);
  }
  panels[2] = Inverted(panels[2]);
  EXPECT_EQ(ExpectVolume(Join(panels), 1, 0.002).method, kWrapped);
}

TEST(Repair, MeasuresAThinSolidAndACookieWithoutItsBase) {
  ExpectVolume(Scaled(Cube(), {200, 200, 1}), 40'000);
  const Mesh open = Without(Cube(), [](const Point& p) { return p.z() == 0; });
  ExpectVolume(Tilted(Scaled(open, {60, 60, 6})), 21'600, 1e-5);
}

TEST(Repair, RefusesOpenSheets) {
  for (const Mesh& sheet : {
           Dish(4, 0),
           Tilted(Dish(4, 0)),
           Dish(12, 0.1),
           Dish(12, 0.3),
           Sheet(12, [](double u, double v) { return Point(u, v, u * v); }),
           Sheet(12, [](double u, double v) { return Point(std::sin(u), v, std::cos(u)); }),
           Sheet(24, [](double u, double v) { return Point(u, v, 0.2 * std::sin(4 * u + v)); }),
       }) {
    ExpectRefusal(sheet, RepairStatus::kSheet);
  }
}

TEST(Repair, RefusesDoubledSheets) {
  ExpectRefusal(Join({Dish(4, 0), Inverted(Dish(4, 0))}), RepairStatus::kSheet);
  ExpectRefusal(Tilted(Join({Dish(4, 0), Dish(7, 0)})), RepairStatus::kSheet);
  ExpectRefusal(Join({Dish(12, 0.2), Inverted(Dish(17, 0.2))}), RepairStatus::kSheet);
  ExpectRefusal(Scaled(Cube(), {1, 1, 1e-5}), RepairStatus::kSheet);
}

TEST(Repair, DoesNotPassOffACrumbAsTheVolumeOfASheet) {
  const Mesh crumb = Scaled(Cube({0, 0, 1}), Point::Constant(0.2));
  ExpectRefusal(Join({Dish(4, 0), crumb}), RepairStatus::kSheet);
}

TEST(Repair, RefusesLooseTrianglesAndMeshesWithoutArea) {
  ExpectRefusal(Shattered(Sphere(3), 0.5), RepairStatus::kLooseTriangles);
  ExpectRefusal(Scaled(Cube(), {1, 0, 0}), RepairStatus::kSheet);
  ExpectRefusal(Scaled(Cube(), Point::Zero()), RepairStatus::kSheet);
}

TEST(Repair, RejectsMalformedMeshes) {
  Mesh mesh;
  const auto repair = [&] { RepairMesh(mesh); };
  EXPECT_THAT(repair, IsRefusedWith("no triangles"));
  mesh = Cube();
  mesh.triangles[3][1] = 8;
  EXPECT_THAT(repair, IsRefusedWith("triangle 3 uses vertex 8, but there are 8"));
  mesh = Cube();
  mesh.vertices[5].y() = std::nan("");
  EXPECT_THAT(repair, IsRefusedWith("vertex 5"));
  mesh = Cube();
  mesh.colors.resize(3);
  EXPECT_THAT(repair, IsRefusedWith("3 colours for 8 vertices"));
}

}  // namespace
}  // namespace foodtrack
