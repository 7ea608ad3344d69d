#include "foodtrack/pose_tracker.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/mat.h"
#include "synthetic/shot.h"
#include "track/thin.h"
#include "view/crop.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

using namespace synthetic;
using testing::IsEmpty;

constexpr double kFramesPerS = 15;

Clip Video(const Shot& shot, double start_s, double end_s) {
  return WithoutDepth(Film(shot, start_s, end_s, kFramesPerS));
}

std::vector<Trajectory> Track(const Clip& clip) {
  const auto run = CreatePoseTracker()->Start();
  Cropper cropper;
  for (const Keyframe& keyframe : clip) run->Push(cropper.Crop(keyframe.frame));
  return run->Finish();
}

const Rigid3d& TruePose(const Keyframe& keyframe, const Clip& clip) {
  const auto is_same = [&](const Keyframe& each) {
    return each.frame.index == keyframe.frame.index;
  };
  return *std::ranges::find_if(clip, is_same)->cam_from_object;
}

/// The largest error in the turn since the first keyframe, which no choice of frame or unit alters.
double TurnErrorDegrees(const Trajectory& trajectory, const Clip& clip) {
  const auto true_from_tracked = [&](const Keyframe& keyframe) {
    return Eigen::Quaterniond(TruePose(keyframe, clip).linear().transpose() *
                              keyframe.cam_from_object->linear());
  };
  const Eigen::Quaterniond first = true_from_tracked(trajectory.keyframes.at(0));
  double largest = 0;
  for (const Keyframe& keyframe : trajectory.keyframes) {
    largest = std::max(largest, first.angularDistance(true_from_tracked(keyframe)));
  }
  return largest * 180 / std::numbers::pi;
}

/// The factor that brings the camera's path about the food closest to the true one.
double MetersPerUnit(const Trajectory& trajectory, const Clip& clip) {
  Eigen::Matrix3Xd tracked(3, trajectory.keyframes.size());
  Eigen::Matrix3Xd truth(3, trajectory.keyframes.size());
  for (int i = 0; i < tracked.cols(); ++i) {
    tracked.col(i) = trajectory.keyframes[i].cam_from_object->inverse().translation();
    truth.col(i) = TruePose(trajectory.keyframes[i], clip).inverse().translation();
  }
  return (truth.colwise() - truth.rowwise().mean()).norm() /
         (tracked.colwise() - tracked.rowwise().mean()).norm();
}

/// The median distance from the true surface to the points, as each keyframe places them.
double PointErrorMm(const Trajectory& trajectory, const Clip& clip, double meters_per_unit) {
  const Solid solid = Potato();
  std::vector<double> errors;
  for (const SurfacePoint& point : trajectory.points) {
    for (const SurfacePoint::Sighting& sighting : point.sightings) {
      const Keyframe& keyframe = trajectory.keyframes.at(sighting.keyframe);
      const Eigen::Vector3d in_cam = meters_per_unit * (*keyframe.cam_from_object * point.position);
      errors.push_back(std::abs(solid.distance_m(TruePose(keyframe, clip).inverse() * in_cam)));
    }
  }
  return errors.empty() ? INFINITY : 1000 * Median(errors);
}

/// One trajectory, which follows nearly all of the clip.
void ExpectFollows(const std::vector<Trajectory>& states, const Clip& clip, double max_degrees) {
  ASSERT_EQ(states.size(), 1);
  EXPECT_FALSE(states[0].lost_a_part);
  EXPECT_GE(states[0].tracked_frames, 0.9 * clip.size());
  EXPECT_LE(states[0].tracked_frames, clip.size());
  EXPECT_TRUE(std::ranges::is_sorted(states[0].keyframes, {},
                                     [](const Keyframe& each) { return each.frame.time_s; }));
  EXPECT_LT(TurnErrorDegrees(states[0], clip), max_degrees);
}

// A turn that is 2 degrees off moves an outline by up to 2% of the food's radius.
TEST(PoseTracker, FollowsAWholeTurnFromColourAlone) {
  const Clip clip = Video({}, 0, kTurnS);
  const auto states = Track(clip);
  ASSERT_NO_FATAL_FAILURE(ExpectFollows(states, clip, 2));
  EXPECT_EQ(states[0].focal_factor, 1);
  EXPECT_GT(states[0].points.size(), 100);
  EXPECT_LT(PointErrorMm(states[0], clip, MetersPerUnit(states[0], clip)), 1);
}

TEST(PoseTracker, WorksInMetresWithDepth) {
  const Clip clip = Film({}, 0, 2, kFramesPerS);
  const auto states = Track(clip);
  ASSERT_NO_FATAL_FAILURE(ExpectFollows(states, clip, 2));
  EXPECT_NEAR(MetersPerUnit(states[0], clip), 1, 0.01);
  EXPECT_LT(PointErrorMm(states[0], clip, 1), 0.5);
}

TEST(PoseTracker, FollowsThroughNoiseAndFingers) {
  const Clip held = WithHand(Film({.seed = 2}, 0, 3, kFramesPerS), Potato(), 187);
  const Clip clip = WithNoise(WithoutDepth(held), {.grey_levels = 5, .joint_px = 2});
  ExpectFollows(Track(clip), clip, 4);
}

TEST(PoseTracker, EstimatesAFocalLengthThatWasGuessed) {
  const Shot shot{.solid = Brick()};
  Clip clip = Video(shot, 0, 4);
  const Camera guess = Camera::Guess(shot.camera.width, shot.camera.height);
  for (Keyframe& keyframe : clip) keyframe.frame.camera = guess;
  const auto states = Track(clip);
  ASSERT_NO_FATAL_FAILURE(ExpectFollows(states, clip, 3));
  // The guess is 20% short, and only the perspective across 40 mm of depth tells so.
  const double focal_px = states[0].focal_factor * guess.focal_px.x();
  EXPECT_NEAR(focal_px / shot.camera.focal_px.x(), 1, 0.05);
  EXPECT_NEAR(states[0].keyframes.back().frame.camera.focal_px.x(), focal_px, 1e-6);
}

// Outlines fix a turn far more loosely than markings do.
TEST(PoseTracker, FollowsAPlainShapeByItsOutlines) {
  const Clip held =
      WithHand(Film({.solid = Brick(), .markings = 0}, 0, 3, kFramesPerS), Brick(), 187);
  const Clip clip = WithNoise(WithoutDepth(held), {.grey_levels = 1, .joint_px = 2});
  ExpectFollows(Track(clip), clip, 8);
}

TEST(PoseTracker, FollowsAPlainShapeThatStopsAndTurnsBack) {
  const Clip forth =
      WithHand(Film({.solid = Brick(), .markings = 0}, 0, 3, kFramesPerS), Brick(), 187);
  Clip clip = forth;
  for (int i = std::ssize(forth) - 2; i > 15; --i) {
    clip.push_back(forth[i]);
    clip.back().frame.index = std::ssize(clip) - 1;
    clip.back().frame.time_s = clip.back().frame.index / kFramesPerS;
  }
  clip = WithNoise(WithoutDepth(clip), {.grey_levels = 1, .joint_px = 2});
  ExpectFollows(Track(clip), clip, 8);
}

TEST(PoseTracker, FollowsFastVideoWithFewExactMasks) {
  Clip clip = WithoutDepth(Film({}, 0, 3, 30));
  for (std::size_t i = 0; i < clip.size(); ++i) clip[i].frame.mask->is_interpolated = i % 12 != 0;
  ExpectFollows(Track(clip), clip, 2);
}

TEST(PoseTracker, KeepsFewViewsOfLongFidgetingAndGoesOnToTheOtherSide) {
  constexpr int kRock = 12;  // Frames each way.
  constexpr int kFidget = 32 * kRock;
  const Clip turn = Video({}, 0, kTurnS * 0.6);
  Clip clip;
  for (int i = 0; i < kFidget + std::ssize(turn); ++i) {
    clip.push_back(turn[i < kFidget ? kRock - std::abs(i % (2 * kRock) - kRock) : i - kFidget]);
    clip.back().frame.index = i;
    clip.back().frame.time_s = i / kFramesPerS;
  }
  const auto states = Track(clip);
  ASSERT_NO_FATAL_FAILURE(ExpectFollows(states, clip, 2));
  const std::vector<Keyframe>& keyframes = states[0].keyframes;
  EXPECT_LE(keyframes.size(), kMaxSceneViews);
  const auto shows_more = [](const Keyframe& each) { return each.frame.index > kFidget + kRock; };
  EXPECT_GE(std::ranges::count_if(keyframes, shows_more), 18);
}

TEST(Thin, BoundsTheViewsOfManyScenesAndKeepsTheOneThatShowsMost) {
  std::vector<std::vector<Scene>> stretches;
  for (int stretch = 0; stretch < 30; ++stretch) {
    stretches.emplace_back(1);
    for (int i = 0; i < 20; ++i) {
      stretches.back().back().views.emplace_back().cam_from_object =
          Eigen::Translation3d(0, 0, 1) *
          Eigen::AngleAxisd(i * (stretch == 3 ? 0.3 : 0.01), Eigen::Vector3d::UnitY());
      Thin(stretches);
    }
  }
  EXPECT_EQ(stretches.size(), kMaxViews / 20);
  EXPECT_GT(CoverageOf(stretches[0][0]), 0.8);
}

TEST(PoseTracker, LeavesOutMasksThatLostAnEnd) {
  Clip clip = Video({}, 0, 4);
  const auto is_cut = [](const Keyframe& each) { return each.frame.index / 8 == 3; };
  for (Keyframe& keyframe : clip) {
    if (!is_cut(keyframe)) continue;
    const cv::Mat labels = AsMat(keyframe.frame.mask->labels);
    labels.rowRange(0, cv::boundingRect(Pixels(keyframe.frame, kFood)).y + 14) = kBackground;
  }
  const Trajectory trajectory = Track(clip).at(0);
  EXPECT_GE(trajectory.keyframes.size(), 20);
  EXPECT_LE(std::ranges::count_if(trajectory.keyframes, is_cut), 1);  // Of four.
}

TEST(PoseTracker, RecoversAfterAGapOutOfSight) {
  const Clip clip = Then(Video({}, 0, 1.6), Video({.head_start_s = -2.4}, 3, 5));
  ExpectFollows(Track(clip), clip, 3);
}

TEST(PoseTracker, BridgesAJumpInTheMotion) {
  const Clip clip = Then(Video({}, 0, 2), Video({.head_start_s = -2.6}, 2, 3.6));
  ExpectFollows(Track(clip), clip, 3);
}

TEST(PoseTracker, StartsASecondStateAfterABiteOutOfSight) {
  const Shot bitten{.solid = WithoutBall(Potato(), {-0.05, -0.015, 0}, 0.03), .head_start_s = -3};
  const Clip clip = Then(Video({}, 0, 2), Video(bitten, 3, 5));
  const auto states = Track(clip);
  ASSERT_EQ(states.size(), 2);
  EXPECT_FALSE(states[0].lost_a_part);
  EXPECT_TRUE(states[1].lost_a_part);
  EXPECT_LT(states[0].keyframes.back().frame.time_s, 2);
  EXPECT_GE(states[1].keyframes.front().frame.time_s, 3);

  // They share a frame and a unit.
  EXPECT_LT(TurnErrorDegrees({Then(states[0].keyframes, states[1].keyframes)}, clip), 4);
  EXPECT_NEAR(MetersPerUnit(states[1], clip) / MetersPerUnit(states[0], clip), 1, 0.03);
}

TEST(PoseTracker, DoesNotTakeAnotherFoodForTheSame) {
  const auto states = Track(Then(Video({}, 0, 1), Video({.solid = Brick(), .seed = 2}, 2, 3)));
  ASSERT_EQ(states.size(), 2);
  EXPECT_FALSE(states[1].lost_a_part);
}

TEST(PoseTracker, GivesTheSamePosesWithAnyNumberOfThreads) {
  const Clip clip = WithNoise(Video({}, 0, 1.4), {.grey_levels = 3});
  cv::setNumThreads(1);
  const Trajectory first = Track(clip).at(0);
  cv::setNumThreads(3);
  const Trajectory second = Track(clip).at(0);
  ASSERT_EQ(first.keyframes.size(), second.keyframes.size());
  EXPECT_EQ(first.points.size(), second.points.size());
  for (std::size_t i = 0; i < first.keyframes.size(); ++i) {
    EXPECT_EQ(first.keyframes[i].cam_from_object->matrix(),
              second.keyframes[i].cam_from_object->matrix());
  }
}

TEST(PoseTracker, GivesNothingWithoutAFewViewsOfFood) {
  EXPECT_THAT(Track({}), IsEmpty());
  Clip clip = Video({}, 0, 1);
  EXPECT_THAT(Track({clip[0]}), IsEmpty());
  for (Keyframe& keyframe : clip) keyframe.frame.mask->is_interpolated = true;
  EXPECT_THAT(Track(clip), IsEmpty());
  for (Keyframe& keyframe : clip) keyframe.frame.mask.reset();
  EXPECT_THAT(Track(clip), IsEmpty());
}

}  // namespace
}  // namespace foodtrack
