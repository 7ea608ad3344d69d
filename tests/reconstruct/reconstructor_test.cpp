#include "foodtrack/reconstructor.h"

#include <ATen/Parallel.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <opencv2/core/utility.hpp>

#include "core/mat.h"
#include "mesh/geometry.h"
#include "mesh/topology.h"
#include "support/refusal.h"
#include "synthetic/shot.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

using namespace synthetic;

Clip WholeTurn(const Solid& solid) { return Film({solid}, 0, kTurnS, 6); }

Surface Reconstruct(const Clip& clip, const std::vector<std::optional<DepthMap>>& depths = {}) {
  return CreateReconstructor()->Reconstruct({clip}, depths);
}

Surface FromOutlines(const Clip& clip) { return Reconstruct(WithoutDepth(clip)); }

/// The surface's volume over the true one.
double VolumeRatio(const Surface& surface, const Solid& solid) {
  return 1e6 * SignedVolume(surface.mesh) / solid.VolumeMl();
}

/// The distance from the true surface within which 95% of the vertices lie.
double ShapeErrorMm(const Surface& surface, const Solid& solid) {
  std::vector<double> errors;
  errors.reserve(surface.mesh.vertices.size());
  for (const Eigen::Vector3d& vertex : surface.mesh.vertices) {
    errors.push_back(1000 * std::abs(solid.distance_m(vertex)));
  }
  return errors.empty() ? INFINITY : Quantile(errors, 0.95);
}

/// A hand that is a ball in the object's frame, and hides all that lies on a ray through it.
Clip BehindBall(Clip clip, const Eigen::Vector3d& centre_m, double radius_m) {
  for (auto& [frame, cam_from_object] : clip) {
    const Eigen::Vector3d middle = *cam_from_object * centre_m;
    for (int y = 0; y < frame.camera.height; ++y) {
      for (int x = 0; x < frame.camera.width; ++x) {
        if (frame.camera.Unproject({x, y}).normalized().cross(middle).norm() < radius_m) {
          frame.mask->labels.at(x, y) = kHand;
        }
      }
    }
  }
  return clip;
}

/// By Euler's formula, for one closed surface.
int Holes(const Mesh& mesh) {
  return 1 - (std::ssize(mesh.vertices) - std::ssize(mesh.triangles) / 2) / 2;
}

// A pixel is 0.7 mm at the food, and an outline that is a quarter of one off changes the potato's
// volume by 1.5%.
TEST(Reconstructor, MakesAClosedColouredMeshOfTheTrueVolumeFromOutlines) {
  const Surface surface = FromOutlines(WholeTurn(Potato()));
  const Mesh& mesh = surface.mesh;
  EXPECT_TRUE(IsClosedManifold(mesh));
  EXPECT_EQ(Holes(mesh), 0);
  EXPECT_NEAR(VolumeRatio(surface, Potato()), 1, 0.015);
  EXPECT_LT(ShapeErrorMm(surface, Potato()), 0.7);
  EXPECT_GT(surface.seen_fraction, 0.98);
  EXPECT_LT(surface.outline_error, 0.01);

  ASSERT_EQ(mesh.colors.size(), mesh.vertices.size());
  int miscoloured = 0;
  for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
    const double x = mesh.vertices[i].x();
    const int red_over_blue = mesh.colors[i][0] - mesh.colors[i][2];
    miscoloured += std::abs(x) > 0.01 && (x > 0 ? red_over_blue : -red_over_blue) < 30;
  }
  EXPECT_LT(miscoloured, 0.01 * mesh.vertices.size());
}

// Outlines hold a flat face only where a view runs along it: even the exact hull is 2.4% large.
TEST(Reconstructor, KeepsFacesFlatAndEdgesTight) {
  const Surface surface = FromOutlines(WholeTurn(Brick()));
  EXPECT_NEAR(VolumeRatio(surface, Brick()), 1, 0.04);
  EXPECT_LT(ShapeErrorMm(surface, Brick()), 1.6);
}

TEST(Reconstructor, KeepsAHoleOpen) {
  const Surface surface = FromOutlines(WholeTurn(Ring()));
  EXPECT_TRUE(IsClosedManifold(surface.mesh));
  EXPECT_EQ(Holes(surface.mesh), 1);
  EXPECT_NEAR(VolumeRatio(surface, Ring()), 1, 0.03);
}

TEST(Reconstructor, FindsAHollowOnlyWithDepth) {
  const Solid bowl = Bowl();
  const Clip clip = WholeTurn(bowl);
  EXPECT_GT(VolumeRatio(FromOutlines(clip), bowl), 1.04);

  std::vector<std::optional<DepthMap>> depths;
  for (const Keyframe& keyframe : clip) {
    depths.push_back(keyframe.frame.depth);
    depths.back()->unit = DepthUnit::kTracker;
  }
  EXPECT_NEAR(VolumeRatio(Reconstruct(WithoutDepth(clip), depths), bowl), 1, 0.02);
}

// Outlines alone read 17% large, and a sensor is trusted less than stereo.
TEST(Reconstructor, TakesAHollowFromASensorWhateverTheTrackersUnit) {
  const Solid bowl = Bowl();
  const Surface surface =
      Reconstruct(InUnitsOf(WithNoise(WholeTurn(bowl), {.depth_m = 5e-4}), 0.1));
  EXPECT_NEAR(VolumeRatio(surface, bowl) / 1000, 1, 0.05);
}

// A flat lid over the strips under the fingers would take another 1.5%.
TEST(Reconstructor, NeitherCarvesNorAddsWhatFingersHide) {
  const Surface surface = FromOutlines(WithHand(WholeTurn(Potato()), Potato(), 187));
  EXPECT_NEAR(VolumeRatio(surface, Potato()), 1, 0.03);
  EXPECT_LT(ShapeErrorMm(surface, Potato()), 1.5);
}

TEST(Reconstructor, JoinsTheEndsOfAFoodHeldInAFist) {
  const auto to_sausage = [](const Eigen::Vector3d& point) {
    return (point - Eigen::Vector3d(std::clamp(point.x(), -0.05, 0.05), 0, 0)).norm() - 0.014;
  };
  const Solid roll{to_sausage, 0.065};
  const Surface surface = FromOutlines(BehindBall(WholeTurn(roll), {0, 0, 0}, 0.028));
  EXPECT_TRUE(IsClosedManifold(surface.mesh));
  // Either end alone is a quarter.
  const double ratio = VolumeRatio(surface, roll);
  EXPECT_GT(ratio, 0.7);
  EXPECT_LT(std::abs(std::log(ratio)), 1.96 * surface.volume_sigma);
}

TEST(Reconstructor, CarriesAnEdgeOnUnderTheFingers) {
  const Eigen::Vector3d edge = Brick().SurfaceAlong(Eigen::Vector3d(0, 3, 2).normalized());
  const Mesh mesh = FromOutlines(BehindBall(WholeTurn(Brick()), edge, 0.022)).mesh;
  const auto distance = [&](const Eigen::Vector3d& vertex) { return (vertex - edge).norm(); };
  EXPECT_LT(distance(std::ranges::min(mesh.vertices, {}, distance)), 0.002);
}

// Heeding the halved masks would take half.
TEST(Reconstructor, IgnoresAFewWrongMasks) {
  Clip clip = WholeTurn(Potato());
  const Shot halved{WithoutBall(Potato(), {0.05, 0, 0}, 0.05)};
  const Shot swollen{.distance_m = 0.17};
  for (const int i : {2, 19}) clip[i].frame.mask = Render(halved, clip[i].frame.time_s).frame.mask;
  clip[11].frame.mask = Render(swollen, clip[11].frame.time_s).frame.mask;
  EXPECT_NEAR(VolumeRatio(FromOutlines(clip), Potato()), 1, 0.035);
}

TEST(Reconstructor, DoesNotDoubtTheShapeForMasksThatTookInSomethingElse) {
  Clip clip = WholeTurn(Potato());
  for (int i = 0; i < 7; ++i) AsMat(clip[i].frame.mask->labels)({10, 60, 50, 120}) = kFood;
  const Surface surface = FromOutlines(clip);
  EXPECT_NEAR(VolumeRatio(surface, Potato()), 1, 0.02);
  EXPECT_LT(surface.outline_error, 0.02);
}

// A plain intersection of outlines would shrink with every error.
TEST(Reconstructor, DoesNotShrinkWithPosesThatAreTwoDegreesOff) {
  const Surface surface = FromOutlines(WithNoise(WholeTurn(Potato()), {.pose_rad = 0.035}));
  EXPECT_NEAR(VolumeRatio(surface, Potato()), 1, 0.025);
}

TEST(Reconstructor, ReportsOutlinesThatFitNoShape) {
  const Surface surface = FromOutlines(WithNoise(WholeTurn(Brick()), {.pose_rad = 1}));
  EXPECT_GT(surface.outline_error, 0.08);
}

TEST(Reconstructor, GivesEightTimesTheVolumeAtTwiceTheSize) {
  const Clip clip = Film({}, 0, kTurnS, 2);
  const double volume = SignedVolume(FromOutlines(clip).mesh);
  EXPECT_NEAR(SignedVolume(FromOutlines(InUnitsOf(clip, 0.5)).mesh) / volume, 8, 0.01);
}

TEST(Reconstructor, KnowsWhenItSawLittle) {
  const Surface whole = FromOutlines(Film({}, 0, kTurnS, 4));
  const Surface part = FromOutlines(Film({}, 0, kTurnS / 6, 12));
  EXPECT_LT(part.seen_fraction, whole.seen_fraction - 0.2);
  EXPECT_GT(part.seen_fraction, 0.4);
}

TEST(Reconstructor, DoubtsTheVolumeMoreWhenItSawLittle) {
  const Surface whole = FromOutlines(Film({}, 0, kTurnS, 4));
  const Surface part = FromOutlines(Film({}, 0, kTurnS / 6, 12));
  EXPECT_GT(whole.volume_sigma, 0);
  EXPECT_LT(whole.volume_sigma, 0.05);
  EXPECT_GT(part.volume_sigma, 1.5 * whole.volume_sigma);
  EXPECT_LT(std::abs(std::log(VolumeRatio(part, Potato()))), 1.96 * part.volume_sigma);
}

TEST(Reconstructor, DoubtsTheVolumeMoreWhenTheFocalLengthWasEstimated) {
  Clip clip = Film({}, 0, kTurnS, 2);
  const double known = FromOutlines(clip).volume_sigma;
  for (Keyframe& keyframe : clip) keyframe.frame.camera.focal_is_guess = true;
  EXPECT_GT(FromOutlines(clip).volume_sigma, std::hypot(known, 0.02));
}

TEST(Reconstructor, GivesTheSameMeshWithAnyNumberOfThreads) {
  const Clip clip = Film({}, 0, kTurnS, 2);
  const auto with_threads = [&](int threads) {
    cv::setNumThreads(threads);
    at::set_num_threads(threads);
    return Reconstruct(clip).mesh.vertices;
  };
  EXPECT_TRUE(with_threads(3) == with_threads(1));
}

TEST(Reconstructor, GivesNoMeshWithoutTwoOutlinesToMeasureBy) {
  EXPECT_TRUE(Reconstruct({}).mesh.triangles.empty());
  Clip clip = Film({}, 0, kTurnS, 1);
  EXPECT_TRUE(Reconstruct({clip[0]}).mesh.triangles.empty());
  for (Keyframe& keyframe : clip) keyframe.frame.mask->is_interpolated = true;
  EXPECT_TRUE(Reconstruct(clip).mesh.triangles.empty());
  for (Keyframe& keyframe : clip) keyframe.frame.mask = Mask{LabelImage(320, 240)};
  EXPECT_TRUE(Reconstruct(clip).mesh.triangles.empty());
}

TEST(Reconstructor, RefusesDepthsThatDoNotMatchTheKeyframes) {
  EXPECT_THAT([] { Reconstruct(Film({}, 0, 2, 1), {std::nullopt}); },
              IsRefusedWith("1 depth entries for 2 keyframes"));
}

}  // namespace
}  // namespace foodtrack
