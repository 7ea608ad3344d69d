#include "foodtrack/frame.h"

#include <gmock/gmock.h>

#include <limits>

#include "support/refusal.h"

namespace foodtrack {
namespace {

/// A frame in which one point of the world is marked in every picture and as every joint.
Frame MarkedFrame(Eigen::Vector3d* point_in_world = nullptr) {
  Frame frame{.index = 12, .camera = {12, 6, {10, 11}, {5, 2.25}}, .image = RgbImage(12, 6)};
  frame.world_from_cam =
      Eigen::Translation3d(1, 2, 3) * Eigen::AngleAxisd(0.7, Eigen::Vector3d(1, 2, 2) / 3);
  frame.image.at(10, 1) = 255;
  frame.mask = Mask{LabelImage(12, 6)};
  frame.mask->labels.at(10, 1) = kFood;
  frame.depth = DepthMap{frame.camera.Resized(4, 2), FloatImage(4, 2), FloatImage(4, 2)};
  frame.depth->depth.at(3, 0) = 2;
  frame.depth->confidence.at(3, 0) = 1;
  frame.hands.emplace(1).front().joints_px.fill({10, 1, 7});
  if (point_in_world != nullptr) {
    *point_in_world = *frame.world_from_cam * (2 * frame.camera.Unproject({10, 1}));
  }
  return frame;
}

TEST(Upright, TurnsClockwiseAndThenMirrors) {
  Frame frame = MarkedFrame();
  frame.orientation = {.quarter_turns_clockwise = 1};
  EXPECT_EQ(Upright(frame).image.at(4, 10), 255);
  frame.orientation = {.quarter_turns_clockwise = -3, .mirrored = true};
  EXPECT_EQ(Upright(frame).image.at(1, 10), 255);
  EXPECT_EQ(frame.image.at(10, 1), 255);
}

class EveryOrientation : public testing::TestWithParam<int> {};

TEST_P(EveryOrientation, KeepsPicturesCamerasPoseAndJointsTogether) {
  Eigen::Vector3d point_in_world;
  Frame stored = MarkedFrame(&point_in_world);
  stored.orientation = {GetParam() % 4, GetParam() >= 4};
  if (stored.orientation.mirrored) point_in_world.x() *= -1;

  const Frame frame = Upright(stored);
  frame.Validate();
  EXPECT_EQ(frame.orientation.quarter_turns_clockwise, 0);
  EXPECT_FALSE(frame.orientation.mirrored);
  const Eigen::Vector3d point_in_cam = frame.world_from_cam->inverse() * point_in_world;
  const Eigen::Vector2d pixel = frame.camera.Project(point_in_cam);
  const Eigen::Array2i at = pixel.array().round().cast<int>();
  EXPECT_EQ(frame.image.at(at.x(), at.y()), 255);
  EXPECT_EQ(frame.mask->labels.at(at.x(), at.y()), kFood);
  EXPECT_TRUE(
      frame.hands->front().joints_px[20].isApprox(Eigen::Vector3f(pixel.x(), pixel.y(), 7)));
  const Eigen::Array2i cell = frame.depth->camera.Project(point_in_cam).array().round().cast<int>();
  EXPECT_NEAR(frame.depth->depth.at(cell.x(), cell.y()), point_in_cam.z(), 1e-9);
  EXPECT_EQ(frame.depth->confidence.at(cell.x(), cell.y()), 1);
}

INSTANTIATE_TEST_SUITE_P(Upright, EveryOrientation, testing::Range(0, 8));

TEST(Frame, NamesWhatDoesNotFit) {
  const auto with = [](auto change) {
    Frame frame = MarkedFrame();
    change(frame);
    return [frame] { frame.Validate(); };
  };
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT(with([](Frame& f) { f.mask->labels = LabelImage(6, 3); }),
              IsRefusedWith("frame 12: the mask is 6x3 but its camera is 12x6"));
  EXPECT_THAT(with([](Frame& f) { f.image = {}; }), IsRefusedWith("the image is 0x0"));
  EXPECT_THAT(with([](Frame& f) { f.image = {nullptr, 12, 6, 12}; }),
              IsRefusedWith("stride of 12"));
  EXPECT_THAT(with([](Frame& f) { f.image = {nullptr, 12, 6, 36}; }), IsRefusedWith("no pixels"));
  EXPECT_THAT(with([](Frame& f) { f.depth->confidence = FloatImage(1, 1); }),
              IsRefusedWith("confidence map is 1x1"));
  EXPECT_THAT(with([](Frame& f) { f.camera.focal_px.x() = 0; }), IsRefusedWith("focal length"));
  EXPECT_THAT(with([](Frame& f) { f.time_s = kNan; }), IsRefusedWith("the time is nan"));
  EXPECT_THAT(with([](Frame& f) { f.world_from_cam->linear() *= 2; }),
              IsRefusedWith("world_from_cam"));
  EXPECT_THAT(with([](Frame& f) { f.hands->front().joints_px[3].y() = kNan; }),
              IsRefusedWith("joint"));
}

}  // namespace
}  // namespace foodtrack
