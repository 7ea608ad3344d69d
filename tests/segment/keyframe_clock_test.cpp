#include "segment/keyframe_clock.h"

#include <gmock/gmock.h>

#include <functional>

namespace foodtrack::segment {
namespace {

using ::testing::ElementsAre;

std::vector<int> KeyframesOfOneSecond(const std::function<bool(int)>& has_hands) {
  KeyframeClock clock;
  std::vector<int> keyframes;
  for (int i = 0; i < 30; ++i) {
    Frame frame{.time_s = i / 30.0};
    if (has_hands(i)) frame.hands.emplace();
    if (clock.IsKeyframe(frame)) keyframes.push_back(i);
  }
  return keyframes;
}

TEST(KeyframeClock, WaitsForFramesWithHands) {
  EXPECT_THAT(KeyframesOfOneSecond([](int i) { return i % 8 == 0; }), ElementsAre(0, 8, 16, 24));
}

TEST(KeyframeClock, KeepsItsPaceWhenAllFramesOrNoneHaveHands) {
  EXPECT_THAT(KeyframesOfOneSecond([](int) { return true; }), ElementsAre(0, 6, 12, 18, 24));
  EXPECT_THAT(KeyframesOfOneSecond([](int) { return false; }), ElementsAre(0, 6, 12, 18, 24));
}

}  // namespace
}  // namespace foodtrack::segment
