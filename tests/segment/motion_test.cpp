#include "segment/motion.h"

#include <gtest/gtest.h>

#include "segment/carry.h"
#include "segment/scene.h"

namespace foodtrack::segment {
namespace {

TEST(Motion, TellsAMovingThingFromAMovingCamera) {
  const cv::Point2f centre(150, 120);
  const cv::Mat3b before = Shifted(BallScene::Draw(centre + cv::Point2f(6, -3)), {4, 2});
  const Motion motion = FindMotion(MotionPicture(BallScene::Draw(centre)), MotionPicture(before));
  const Region ball = BallScene::Truth(centre);
  EXPECT_GT(motion.Of(ball), 0.7);
  EXPECT_LT(motion.Of(~Grown(ball, 12)), 0.1);
}

TEST(Carry, MovesLabelsWithTheFood) {
  const cv::Point2f from(150, 120);
  const cv::Point2f to(158, 114);
  const cv::Mat1b labels = BallScene::Truth(from) & kFood;
  const Carried carried =
      Carry({BallScene::Draw(from), labels, {110, 80, 80, 80}}, BallScene::Draw(to));
  EXPECT_GT(Overlap(carried.labels == kFood, BallScene::Truth(to)), 0.93);
  EXPECT_NEAR(carried.travel, 10.0 / 80, 0.02);
}

}  // namespace
}  // namespace foodtrack::segment
