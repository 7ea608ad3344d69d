#include <gtest/gtest.h>

#include <numbers>

#include "core/mat.h"
#include "synthetic/shot.h"
#include "view/coverage.h"
#include "view/grip.h"
#include "view/hull.h"
#include "view/pixels.h"
#include "view/sight_lines.h"
#include "view/surface.h"

namespace foodtrack {
namespace {

using namespace synthetic;

TEST(Synthetic, HasTheVolumesOfTheTextbook) {
  EXPECT_NEAR(Potato().VolumeMl(), 4 * std::numbers::pi / 3 * 5 * 3.5 * 2.8, 0.2);
  EXPECT_NEAR(Ring().VolumeMl(), 2 * std::numbers::pi * std::numbers::pi * 3.4 * 1.6 * 1.6, 0.2);
}

TEST(RenderDepth, AgreesWithRayCasting) {
  const auto [frame, cam_from_object] = Render({}, 0.8);
  const cv::Mat rendered = RenderDepth(Potato().ToMesh(), frame.camera, *cam_from_object);
  const cv::Mat food = Pixels(frame, kFood);
  EXPECT_LT(cv::countNonZero((rendered < 1) != food), 0.01 * cv::countNonZero(food));
  // The mesh's facets lie up to 0.3 mm under the surface, which is further along a slanting ray.
  EXPECT_LT(cv::norm(rendered, AsMat(frame.depth->depth), cv::NORM_INF, Eroded(food, 3)), 1e-3);
}

TEST(RenderDepth, ShowsNothingBehindTheCamera) {
  const Rigid3d behind(Eigen::Translation3d(0, 0, -0.2));
  EXPECT_EQ(cv::countNonZero(RenderDepth(Potato().ToMesh(), Shot().camera, behind) < 1), 0);
}

TEST(MeshSize, IgnoresRigidMotion) {
  Mesh mesh = Potato().ToMesh();
  const Rigid3d moved_from_object = *Render({}, 0.8).cam_from_object;
  for (Eigen::Vector3d& vertex : mesh.vertices) vertex = moved_from_object * vertex;
  const auto [from, to] = FurthestVertices(mesh);
  EXPECT_NEAR((to - from).norm(), 0.1, 1e-4);
  EXPECT_LT((Extents(mesh) - Eigen::Vector3d(0.1, 0.07, 0.056)).norm(), 5e-4);
}

TEST(BackgroundDistance, FindsTheEdgeToAFractionOfAPixel) {
  Frame frame;
  frame.mask = Mask{LabelImage(101, 90)};
  const Eigen::Vector2d centre(50.3, 44.1);
  for (int y = 0; y < 90; ++y) {
    for (int x = 0; x < 101; ++x) {
      frame.mask->labels.at(x, y) =
          (Eigen::Vector2d(x, y) - centre).norm() < 30 ? kFood : kBackground;
    }
  }
  const BackgroundDistance distance(frame);
  for (int step = 0; step < 60; ++step) {
    const auto at = [&](double radius) {
      const Eigen::Vector2d pixel =
          centre + Eigen::Rotation2Dd(0.1 * step) * Eigen::Vector2d(radius, 0);
      return distance.At(pixel.x(), pixel.y());
    };
    EXPECT_NEAR(at(30), 0, 0.5);
    EXPECT_NEAR(at(40), 10, 1.2);
    EXPECT_NEAR(at(20), -10, 1.2);
  }
}

TEST(VisualHull, LiesCloseAroundAConvexSolid) {
  const Grid hull = VisualHull(Film({}, 0, kTurnS, 4), 60'000).value();
  for (const Eigen::Vector3d& direction : SphereDirections(100)) {
    const Eigen::Vector3d point = Potato().SurfaceAlong(direction);
    // A pixel is 0.7 mm, and the hull has ridges between one view's outline and the next.
    EXPECT_LT(hull.At(point), 7e-4);
    EXPECT_GT(hull.At(point), -2e-3);
    EXPECT_NEAR(hull.Cast(direction, -direction).value(), 1 - point.norm(), 3e-3);
  }
  EXPECT_FALSE(hull.Cast({0, 0.06, -1}, {0, 0, 1}));
}

TEST(Coverage, GrowsFromAQuarterToEverything) {
  EXPECT_EQ(Coverage({}), 0);
  EXPECT_NEAR(Coverage(std::vector<Eigen::Vector3d>(5, Eigen::Vector3d::UnitX())), 0.25, 0.01);
  EXPECT_EQ(Coverage(SphereDirections(20)), 1);
}

TEST(SightLines, MeetAtThePointThatTheySee) {
  const Eigen::Vector3d point(0.01, -0.02, 0.03);
  SightLines lines;
  for (const Keyframe& keyframe : Film({}, 0, 3, 1)) {
    lines.Add(*keyframe.cam_from_object, *keyframe.cam_from_object * point);
  }
  EXPECT_LT((lines.Meeting() - point).norm(), 1e-9);

  lines.Add(*Render({}, 0).cam_from_object, {0.3, 0, 1}, 1e-6);
  EXPECT_LT((lines.Meeting() - point).norm(), 1e-6);
}

TEST(Grips, TellsAHoldingHandFromOneBesideTheFood) {
  const Frame frame = WithHand({Render({}, 0)}, Potato(), 187).at(0).frame;
  Hand hand = frame.hands->at(0);
  EXPECT_TRUE(Grips(hand, frame));
  for (Eigen::Vector3f& joint : hand.joints_px) joint.y() += 110;
  EXPECT_FALSE(Grips(hand, frame));
}

}  // namespace
}  // namespace foodtrack
