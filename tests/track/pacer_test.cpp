#include "track/pacer.h"

#include <gmock/gmock.h>

namespace foodtrack {
namespace {

/// Two seconds, in which every `exact_step`th frame has an exact mask.
std::vector<PacedFrame> Pace(int frames_per_s, int exact_step) {
  Pacer pacer;
  std::vector<PacedFrame> all;
  for (int i = 0; i <= 2 * frames_per_s; ++i) {
    Frame frame;
    frame.index = i;
    frame.time_s = static_cast<double>(i) / frames_per_s;
    frame.mask = Mask{{}, i % exact_step != 0};
    std::ranges::move(pacer.Push(frame), std::back_inserter(all));
  }
  std::ranges::move(pacer.Finish(), std::back_inserter(all));
  return all;
}

std::vector<int> Due(const std::vector<PacedFrame>& frames) {
  std::vector<int> due;
  for (const PacedFrame& each : frames) {
    if (each.is_due) due.push_back(static_cast<int>(each.frame.index));
  }
  return due;
}

TEST(Pacer, MakesFiveFramesASecondDueHoweverFewMasksAreExact) {
  for (const int exact_step : {3, 6}) {
    const std::vector<PacedFrame> paced = Pace(15, exact_step);
    EXPECT_EQ(paced.size(), 31);
    EXPECT_THAT(Due(paced), testing::ElementsAre(0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30));
  }
}

TEST(Pacer, ThinsFastVideoButKeepsExactMasksAndTheCount) {
  const std::vector<PacedFrame> paced = Pace(30, 5);
  EXPECT_LT(paced.size(), 40);
  EXPECT_THAT(Due(paced), testing::IsSupersetOf({0, 5, 10, 15, 55, 60}));
  int frames = 0;
  for (const PacedFrame& each : paced) frames += each.frames;
  EXPECT_EQ(frames, 61);
}

}  // namespace
}  // namespace foodtrack
