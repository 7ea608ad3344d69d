#include "foodtrack/segmenter.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <opencv2/imgproc.hpp>

#include "core/mat.h"
#include "foodtrack/error.h"
#include "foodtrack/frame_source.h"
#include "foodtrack/hand_detector.h"
#include "segment/region.h"
#include "segment/scene.h"

namespace foodtrack::segment {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::unique_ptr<Segmenter::Run> Start(const Target& target = {}) {
  static const std::shared_ptr<Segmenter> kSegmenter = CreateSegmenter();
  return kSegmenter->Start(target);
}

/// Also checks that every frame comes back once, in order.
std::vector<Frame> Segment(const std::vector<Frame>& frames, const Target& target = {}) {
  const auto run = Start(target);
  std::vector<Frame> output;
  for (const Frame& frame : frames) std::ranges::move(run->Push(frame), std::back_inserter(output));
  std::ranges::move(run->Finish(), std::back_inserter(output));
  EXPECT_TRUE(std::ranges::equal(frames, output, {}, &Frame::time_s, &Frame::time_s));
  return output;
}

Region Food(const Frame& frame) {
  if (!frame.mask) return Region::zeros(frame.image.height(), frame.image.width());
  return AsMat(frame.mask->labels) == kFood;
}

int LabelAt(const Frame& frame, int x, int y) {
  return frame.mask ? frame.mask->labels.at(x, y) : -1;
}

/// The start of a recording, with hands on five frames a second if `with_hands`.
std::vector<Frame> Read(const std::filesystem::path& path, double seconds, bool with_hands) {
  const auto recording = OpenRecording(path);
  const auto detector = CreateHandDetector()->Start();
  std::vector<Frame> frames;
  double last_hands_s = -1;
  for (auto frame = recording->Next(); frame && frame->time_s < seconds;
       frame = recording->Next()) {
    if (with_hands && frame->time_s - last_hands_s > 0.19) {
      frame->hands = detector->Push(*frame);
      last_hands_s = frame->time_s;
    }
    frames.push_back(*frame);
  }
  return frames;
}

cv::Point2f BallAt(int step) { return {120.0F + 3 * step, 120.0F - step}; }

std::vector<Frame> RollingBall(int count) {
  std::vector<Frame> frames;
  frames.reserve(count);
  for (int i = 0; i < count; ++i) frames.push_back(BallScene::At(BallAt(i), i / 15.0));
  return frames;
}

const Target kBallBox = {
    .box_px = Eigen::AlignedBox2d(Eigen::Vector2d(75, 75), Eigen::Vector2d(165, 165))};

TEST(Segmenter, OutlinesATurningThingOnKeyframesAndCarriesItBetween) {
  std::vector<Frame> frames = RollingBall(7);
  for (int i = 0; i < 7; ++i) {
    cv::Mat turned;
    const cv::Mat image = AsMat(frames[i].image);
    cv::warpAffine(image, turned, cv::getRotationMatrix2D(BallAt(i), 3.0 * i, 1), image.size());
    turned.copyTo(image, BallScene::Truth(BallAt(i)));
  }
  frames = Segment(frames, kBallBox);
  for (int i = 0; i < 7; ++i) {
    ASSERT_TRUE(frames[i].mask);
    const Region truth = BallScene::Truth(BallAt(i));
    EXPECT_EQ(frames[i].mask->is_interpolated, i % 3 != 0);
    EXPECT_GT(Overlap(Food(frames[i]), truth), 0.93);
    if (i % 3 == 0) {
      EXPECT_NEAR(Area(Food(frames[i])), Area(truth), 0.01 * Area(truth));
    }
  }
}

TEST(Segmenter, SparesTheNetworkWhileAThingShowsNothingNew) {
  std::vector<Frame> frames(10, RollingBall(1).front());
  for (int i = 0; i < 10; ++i) frames[i].time_s = i / 15.0;
  frames = Segment(frames, kBallBox);
  for (int i = 0; i < 10; ++i) EXPECT_EQ(frames[i].mask.value().is_interpolated, i % 9 != 0) << i;
}

TEST(Segmenter, GivesTheSameMasksEveryTime) {
  const std::vector<Frame> first = Segment(RollingBall(4), kBallBox);
  const std::vector<Frame> second = Segment(RollingBall(4), kBallBox);
  EXPECT_EQ(Overlap(Food(first.back()), Food(second.back())), 1);
}

TEST(Segmenter, GivesNoMaskWhileTheThingIsAwayAndFindsItAgain) {
  const std::vector<bool> is_in_sight = {true, true, false, false, false, false, true};
  std::vector<Frame> input;
  input.reserve(is_in_sight.size());
  for (int i = 0; i < 7; ++i) {
    input.push_back(BallScene::At(is_in_sight[i] ? BallAt(i) : cv::Point2f(-99, -99), i / 5.0));
  }
  const std::vector<Frame> frames = Segment(input, kBallBox);
  for (int i = 0; i < 7; ++i) EXPECT_EQ(frames[i].mask.has_value(), is_in_sight[i]) << i;
}

TEST(Segmenter, IgnoresAMovingThingThatNoHandHolds) {
  for (const Frame& frame : Segment(RollingBall(20))) EXPECT_FALSE(frame.mask);
}

TEST(Segmenter, HoldsOnlyAFewSecondsWhileItSearches) {
  const auto run = Start();
  Frame frame = BallScene::At(BallAt(0), 0);
  int held = 0;
  for (int i = 0; i < 100; ++i) {
    frame.time_s = i / 5.0;
    held += 1 - std::ssize(run->Push(frame));
    ASSERT_LE(held, 26);
  }
}

TEST(Segmenter, KeepsAMaskThatItIsGiven) {
  std::vector<Frame> input = RollingBall(3);
  input[1].mask = {LabelImage(BallScene::kSize.width, BallScene::kSize.height)};
  EXPECT_EQ(Segment(input, kBallBox)[1].mask->labels.row(0), input[1].mask->labels.row(0));
}

TEST(Segmenter, RefusesWhatDoesNotFitTheFirstFrame) {
  const Frame frame = RollingBall(1)[0];
  EXPECT_THAT(
      [&] { Start({.point_px = Eigen::Vector2d(320, 10)})->Push(frame); },
      ThrowsMessage<Error>(HasSubstr("320,10 lies outside the first frame, which is 320x240")));
  EXPECT_THAT(
      [&] { Start({.box_px = kBallBox.box_px->translated(Eigen::Vector2d(400, 0))})->Push(frame); },
      ThrowsMessage<Error>(HasSubstr("covers no pixel")));
  EXPECT_THAT([&] { Segment({frame, {.time_s = 1, .image = RgbImage(64, 48)}}); },
              ThrowsMessage<Error>(HasSubstr("is 64x48 but the first was 320x240")));
}

TEST(Segmenter, TakesTinyFrames) {
  std::vector<Frame> input;
  input.reserve(3);
  for (int i = 0; i < 3; ++i) input.push_back({.time_s = i / 5.0, .image = RgbImage(3, 2)});
  EXPECT_NO_THROW(Segment(input, {.point_px = Eigen::Vector2d(1, 1)}));
}

// In the sample's first frame. The area is the renderer's.
constexpr int kSandwichPixels = 76557;
const cv::Point kBread(645, 420);
const cv::Point kFilling(515, 365);
const cv::Point kThumb(682, 535);
const cv::Point kMuffin(915, 280);

std::vector<Frame> Sample(bool with_hands) {
  return Read(FOODTRACK_SOURCE_DIR "/examples/sample", 2.1, with_hands);
}

void ExpectWholeSandwich(const Frame& first) {
  EXPECT_NEAR(Area(Food(first)), kSandwichPixels, 0.05 * kSandwichPixels);
  EXPECT_EQ(LabelAt(first, kBread.x, kBread.y), kFood);
  EXPECT_EQ(LabelAt(first, kFilling.x, kFilling.y), kFood);
  EXPECT_EQ(LabelAt(first, kThumb.x, kThumb.y), kHand);
  EXPECT_EQ(LabelAt(first, kMuffin.x, kMuffin.y), kBackground);
}

TEST(Segmenter, FindsTheHeldSandwichAndLabelsBackToTheFirstFrame) {
  const std::vector<Frame> frames = Segment(Sample(/*with_hands=*/true));
  ExpectWholeSandwich(frames.front());
  for (const Frame& frame : frames) EXPECT_TRUE(frame.mask);
}

TEST(Segmenter, FindsTheHeldSandwichWithoutJoints) {
  ExpectWholeSandwich(Segment(Sample(/*with_hands=*/false)).front());
}

TEST(Segmenter, TakesAClickOnTheBreadForTheWholeSandwich) {
  const Target click = {.point_px = Eigen::Vector2d(kBread.x, kBread.y)};
  ExpectWholeSandwich(Segment(Sample(/*with_hands=*/true), click).front());
}

TEST(Segmenter, PrefersAClickToTheHeldThing) {
  const Target click = {.point_px = Eigen::Vector2d(kMuffin.x, kMuffin.y)};
  const Frame first = Segment(Sample(/*with_hands=*/true), click).front();
  EXPECT_EQ(LabelAt(first, kMuffin.x, kMuffin.y), kFood);
  EXPECT_NE(LabelAt(first, kBread.x, kBread.y), kFood);
}

// A hand reaches for a bottle, and lifts it after two seconds.
TEST(Segmenter, WaitsUntilARealHandPicksSomethingUp) {
  const char* data = std::getenv("FOODTRACK_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "set FOODTRACK_TEST_DATA to test on real clips";
  const std::vector<Frame> input =
      Read(std::filesystem::path(data) / "in-hand-phone-clips/forehoi_wild6.mp4", 3.5,
           /*with_hands=*/true);
  for (const Frame& frame : Segment({input.begin(), input.begin() + 45})) EXPECT_FALSE(frame.mask);
  EXPECT_EQ(LabelAt(Segment(input).front(), 540, 500), kFood);
}

}  // namespace
}  // namespace foodtrack::segment
