#include "foodtrack/depth_estimator.h"

#include <gmock/gmock.h>

#include "core/mat.h"
#include "synthetic/shot.h"
#include "view/pixels.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

using namespace synthetic;
using testing::Each;
using testing::IsFalse;
using testing::SizeIs;

/// 255 where the map has a depth.
cv::Mat Known(const DepthMap& map) { return AsMat(map.depth) > 0; }

DepthMap FromSensor(const Keyframe& keyframe) {
  return CreateSensorDepth()->Estimate({&keyframe, 1}).at(0).value();
}

TEST(SensorDepth, KeepsOnlyWhatLiesWellInsideTheFood) {
  const Keyframe keyframe = WithHand({Render({}, 1.5)}, Potato(), 187).at(0);
  const cv::Mat given = AsMat(keyframe.frame.depth->depth);
  const cv::Mat food = Pixels(keyframe.frame, kFood);
  const DepthMap map = FromSensor(keyframe);
  EXPECT_EQ(map.unit, DepthUnit::kMeters);
  EXPECT_EQ(cv::countNonZero(Known(map) & ~Eroded(food, 1)), 0);
  EXPECT_EQ(cv::countNonZero(~Known(map) & Eroded(food, 4)), 0);
  EXPECT_EQ(cv::norm(AsMat(map.depth), given, cv::NORM_INF, Known(map)), 0);
  EXPECT_TRUE(cv::checkRange(given)) << "the frame's own depth was written to";
}

TEST(SensorDepth, FindsTheFoodInAMapOfAnotherSize) {
  Keyframe keyframe = Render({}, 1);
  const Frame coarse = Render({.camera = Shot().camera.Resized(128, 96)}, 1).frame;
  keyframe.frame.depth = coarse.depth;
  const cv::Mat known = Known(FromSensor(keyframe));
  EXPECT_EQ(cv::countNonZero(known & Pixels(coarse, kBackground)), 0);
  EXPECT_GT(cv::countNonZero(known), 0.7 * cv::countNonZero(Pixels(coarse, kFood)));
}

TEST(SensorDepth, DropsWhatTheSensorDoubts) {
  Keyframe keyframe = Render({}, 0);
  keyframe.frame.depth->confidence = FloatImage(320, 240);
  AsMat(keyframe.frame.depth->confidence).colRange(160, 320).setTo(1);
  const cv::Mat known = Known(FromSensor(keyframe));
  EXPECT_EQ(cv::countNonZero(known.colRange(0, 160)), 0);
  EXPECT_GT(cv::countNonZero(known.colRange(160, 320)), 1000);
}

TEST(SensorDepth, HasNothingForFramesWithoutDepth) {
  const auto depths = CreateSensorDepth()->Estimate(WithoutDepth(Film({}, 0, 2, 1)));
  EXPECT_THAT(depths, testing::AllOf(SizeIs(2), Each(IsFalse())));
}

struct StereoScore {
  double covered = 0;  ///< The share of the food that has a depth, in the keyframes with a map.
  std::vector<double> errors_mm;
};

StereoScore ScoreStereo(const Clip& clip, double meters_per_unit = 1) {
  const auto depths = CreateStereoDepth()->Estimate(InUnitsOf(WithoutDepth(clip), meters_per_unit));
  StereoScore score;
  int food = 0;
  for (std::size_t i = 0; i < clip.size(); ++i) {
    if (!depths.at(i)) continue;
    const DepthMap& map = *depths[i];
    const Frame& frame = clip[i].frame;
    EXPECT_EQ(map.unit, DepthUnit::kTracker);
    for (int y = 0; y < map.depth.height(); ++y) {
      for (int x = 0; x < map.depth.width(); ++x) {
        const Eigen::Vector3d ray = map.camera.Unproject({x, y});
        food += LabelAt(frame, frame.camera.Project(ray)) == kFood;
        if (std::isnan(map.depth.at(x, y))) continue;
        const double truth_m = DepthAlong(*frame.depth, ray).value();
        score.errors_mm.push_back(1000 * std::abs(meters_per_unit * map.depth.at(x, y) - truth_m));
      }
    }
  }
  score.covered = score.errors_mm.size() / (food + 1e-9);
  return score;
}

// Between views 13 degrees apart, a tenth of a pixel is 0.3 mm of depth.
TEST(StereoDepth, MatchesTheTrueDepthInTheTrackersUnits) {
  const StereoScore score = ScoreStereo(Film({}, 0, 3, 8), 0.2);
  ASSERT_GT(score.covered, 0.5);
  EXPECT_LT(Median(score.errors_mm), 0.3);
  EXPECT_LT(Quantile(score.errors_mm, 0.99), 2);
}

TEST(StereoDepth, SeesIntoAHollowThroughNoiseAndFingers) {
  const Solid bowl = Bowl();
  const Clip clip = WithNoise(WithHand(Film({bowl}, -1.5, 1.5, 8), bowl, 187), {.grey_levels = 5});
  const StereoScore score = ScoreStereo(clip);
  ASSERT_GT(score.covered, 0.3);
  EXPECT_LT(Median(score.errors_mm), 0.5);
  EXPECT_LT(Quantile(score.errors_mm, 0.95), 2);
}

TEST(StereoDepth, InventsNoDepthForAPlainSurface) {
  EXPECT_LT(ScoreStereo(WithNoise(Film({.markings = 0}, 0, 2, 8), {.grey_levels = 2})).covered,
            0.05);
}

TEST(StereoDepth, HasNothingWithoutPosesOrABaseline) {
  const auto stereo = CreateStereoDepth();
  EXPECT_THAT(stereo->Estimate({}), SizeIs(0));
  Clip still(5, Render({}, 0));
  EXPECT_THAT(stereo->Estimate(still), testing::AllOf(SizeIs(5), Each(IsFalse())));
  for (Keyframe& keyframe : still) keyframe.cam_from_object.reset();
  EXPECT_THAT(stereo->Estimate(still), testing::AllOf(SizeIs(5), Each(IsFalse())));
}

}  // namespace
}  // namespace foodtrack
