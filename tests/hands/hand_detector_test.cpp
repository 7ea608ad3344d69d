#include "foodtrack/hand_detector.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <future>
#include <map>
#include <opencv2/imgproc.hpp>

#include "core/mat.h"
#include "foodtrack/frame_source.h"
#include "hands/landmarker.h"
#include "hands/palm_detector.h"
#include "support/sample.h"

namespace foodtrack {
namespace {

/// What MediaPipe finds, by frame. Made by tools/make_hand_reference.py.
std::map<int, std::vector<Hand>> ReadReference() {
  std::map<int, std::vector<Hand>> reference;
  std::ifstream file(FOODTRACK_SOURCE_DIR "/tests/hands/reference.txt");
  for (int frame = 0; file >> frame;) {
    for (auto& joint : reference[frame].emplace_back().joints_px)
      file >> joint.x() >> joint.y() >> joint.z();
  }
  return reference;
}

/// The mean distance between like joints, in the first `axes` coordinates.
float DistancePx(const Hand& a, const Hand& b, int axes = 2) {
  float sum = 0;
  for (int i = 0; i < Hand::kJoints; ++i)
    sum += (a.joints_px[i] - b.joints_px[i]).head(axes).norm();
  return sum / Hand::kJoints;
}

Hand Nearest(const std::vector<Hand>& hands, const Hand& wanted) {
  if (hands.empty()) throw std::runtime_error("no hand was found");
  return std::ranges::min(hands, {}, [&](const Hand& hand) { return DistancePx(hand, wanted); });
}

Frame FirstFrame() { return OpenRecording(SampleFolder())->Next().value(); }

Frame FrameOf(const cv::Mat& rgb, double time_s) {
  return {.time_s = time_s,
          .camera = Camera::Guess(rgb.cols, rgb.rows),
          .image = AsImage<RgbImage>(rgb)};
}

TEST(HandNetworks, AgreeWithMediaPipe) {
  hands::PalmDetector palms(FetchModel(Model::kPalmDetector, {}).path);
  hands::Landmarker landmarker(FetchModel(Model::kHandLandmarks, {}).path);
  const auto reference = ReadReference();
  ASSERT_EQ(reference.size(), 4);
  const auto video = OpenRecording(SampleFolder() / "rgb.mp4");
  for (const auto& [index, expected] : reference) {
    Frame frame = video->Next().value();
    while (frame.index < index) frame = video->Next().value();
    std::vector<Hand> found;
    for (const hands::Palm& palm : palms.Detect(frame.image, hands::WholePicture(frame.image))) {
      found.push_back(landmarker.Locate(frame.image, palm.hand));
    }
    for (const Hand& hand : expected) {
      EXPECT_LT(DistancePx(Nearest(found, hand), hand, 3), 1) << "frame " << index;
    }
  }
}

TEST(HandDetector, FollowsBothHandsUnderTheirIds) {
  const auto reference = ReadReference();
  const auto run = CreateHandDetector()->Start();
  const auto video = OpenRecording(SampleFolder() / "rgb.mp4");
  std::vector<Hand> before;
  for (int index = 0; index <= 9; ++index) {
    const Frame frame = video->Next().value();
    if (index % 3 != 0) continue;
    const std::vector<Hand> hands = run->Push(frame);
    ASSERT_EQ(hands.size(), 2) << "frame " << index;
    EXPECT_NE(hands[0].id, hands[1].id);
    for (const Hand& hand : before) EXPECT_EQ(Nearest(hands, hand).id, hand.id);
    if (index == 0) {
      // A hand is about 300 pixels long here, and the second look moves the hidden fingers.
      for (const Hand& hand : reference.at(0))
        EXPECT_LT(DistancePx(Nearest(hands, hand), hand), 20);
    }
    before = hands;
  }
}

TEST(HandDetector, DropsAHandThatLeavesAndKnowsItOnlyIfItSoonReturns) {
  Frame frame = FirstFrame();
  const cv::Mat blank(frame.image.height(), frame.image.width(), CV_8UC3, cv::Scalar::all(90));
  const auto run = CreateHandDetector()->Start();
  const Hand first = run->Push(frame).at(0);
  EXPECT_THAT(run->Push(FrameOf(blank, 0.2)), testing::IsEmpty());
  frame.time_s = 0.4;
  EXPECT_EQ(Nearest(run->Push(frame), first).id, first.id);
  EXPECT_THAT(run->Push(FrameOf(blank, 0.6)), testing::IsEmpty());
  frame.time_s = 5;
  EXPECT_GE(Nearest(run->Push(frame), first).id, 2);
}

TEST(HandDetector, FindsSmallHandsInACornerOfAWidePicture) {
  constexpr int kPadding = 3400;
  cv::Mat wide;
  cv::copyMakeBorder(AsMat(FirstFrame().image), wide, 1000, 200, kPadding, 0, cv::BORDER_CONSTANT,
                     cv::Scalar(140, 95, 60));
  const RgbImage image = AsImage<RgbImage>(wide);
  hands::PalmDetector palms(FetchModel(Model::kPalmDetector, {}).path);
  ASSERT_TRUE(palms.Detect(image, hands::WholePicture(image)).empty()) << "they are not small";

  const auto run = CreateHandDetector()->Start();
  std::vector<Hand> hands;
  for (int i = 0; i < 10 && hands.size() < 2; ++i) hands = run->Push(FrameOf(wide, 0.2 * i));
  const auto reference = ReadReference();
  for (Hand hand : reference.at(0)) {
    for (auto& joint : hand.joints_px) joint += Eigen::Vector3f(kPadding, 1000, 0);
    EXPECT_LT(DistancePx(Nearest(hands, hand), hand), 30);
  }
}

TEST(HandDetector, GivesOneAnswerOnSeveralThreads) {
  const auto detector = CreateHandDetector();
  const Frame frame = FirstFrame();
  const auto detect = [&] { return detector->Start()->Push(frame).at(0); };
  auto other = std::async(std::launch::async, detect);
  const Hand hand = detect();
  EXPECT_LT(DistancePx(hand, other.get(), 3), 0.01);
}

}  // namespace
}  // namespace foodtrack
