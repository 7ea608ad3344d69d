#include <gmock/gmock.h>

#include <future>
#include <opencv2/core/utils/logger.hpp>
#include <thread>

#include "foodtrack/pipeline.h"
#include "pipeline/guide.h"
#include "pipeline/stand_ins.h"
#include "pipeline/thinner.h"

namespace foodtrack {
namespace {

using namespace synthetic;
using testing::ElementsAre;
using testing::HasSubstr;

Stages GeometricStages() {
  return {.pose_tracker = CreatePoseTracker(),
          .reconstructor = CreateReconstructor(),
          .scaler = CreateScaler()};
}

Clip SmallClip(double end_s) {
  return Film({.camera = Shot().camera.Resized(200, 150)}, 0, end_s, 8);
}

TEST(Run, GivesTheSameVolumeWithAnyNumberOfThreads) {
  std::vector<double> volumes_ml;
  for (const int threads : {1, 3, 2}) {
    SetThreadCount(threads);
    ClipSource source(SmallClip(3));
    const Result result = Pipeline(GeometricStages()).Measure(source);
    volumes_ml.push_back(result.items.at(0).states.at(0).volume_ml);
  }
  EXPECT_THAT(volumes_ml, testing::Each(testing::DoubleNear(volumes_ml[0], 0.01)));
}

TEST(Run, DropsAndCountsFramesWhenLiveAndBehind) {
  std::promise<void> gate;
  int segmented = 0;
  const auto segmenter = std::make_shared<SegmenterStandIn>();
  segmenter->segment = [&, open = gate.get_future().share()](Frame frame, const Target&) {
    open.wait();
    ++segmented;
    frame.mask.reset();
    return frame;
  };
  Stages stages = GeometricStages();
  stages.segmenter = segmenter;
  const auto run = Pipeline(stages).Start({.live = true});
  Frame frame = Render({}, 0).frame;
  for (int i = 0; i < 200; ++i, frame.time_s += 0.1) run->Push(frame);
  const std::int64_t dropped = run->Guide().frames_dropped;
  gate.set_value();
  const Result result = run->Finish();
  EXPECT_GT(dropped, 100);
  EXPECT_EQ(result.frames_read, 200);
  EXPECT_EQ(result.frames_dropped, dropped);
  EXPECT_EQ(segmented, 200 - dropped);
}

TEST(Run, ThinsFramesEvenlyWhenLiveAndBehind) {
  constexpr double kStepS = 1.0 / 8;
  std::promise<void> gate;
  std::vector<double> times_s;
  const auto segmenter = std::make_shared<SegmenterStandIn>();
  segmenter->segment = [&, open = gate.get_future().share()](Frame frame, const Target&) {
    open.wait();
    times_s.push_back(frame.time_s);
    frame.mask.reset();
    return frame;
  };
  Stages stages = GeometricStages();
  stages.segmenter = segmenter;
  const auto run = Pipeline(stages).Start({.live = true});
  Frame frame = SmallClip(0.2).at(0).frame;
  for (int i = 0; i < 40; ++i, frame.time_s += kStepS) run->Push(frame);
  gate.set_value();
  // Of 5 s, about the first 1.5 s are kept whole, and every other frame of the rest.
  EXPECT_THAT(run->Finish().frames_dropped, testing::AllOf(testing::Ge(12), testing::Le(14)));
  for (std::size_t i = 1; i < times_s.size(); ++i) {
    EXPECT_LE(times_s[i] - times_s[i - 1], times_s[i] <= 1.5 ? kStepS : 2 * kStepS);
  }
}

TEST(Thinner, LeavesNoLongGapWhileThereIsRoom) {
  for (const int fps : {15, 24, 30, 60}) {
    for (const auto& [backlog_s, fullness] : {std::pair(2.0, 0.0), std::pair(0.0, 0.9)}) {
      Thinner thinner;
      ASSERT_TRUE(thinner.Keeps(0, 0, 0));
      int last = 0;
      for (int i = 1; i <= 5 * fps; ++i) {
        if (!thinner.Keeps(1.0 * i / fps, backlog_s, fullness)) continue;
        EXPECT_NEAR(1.0 * (i - last) / fps, 0.27, 0.031) << fps;
        last = i;
      }
      EXPECT_GT(last, 4.6 * fps);
      EXPECT_FALSE(thinner.Keeps(6, backlog_s, 1));
    }
  }
}

TEST(Run, IsNotLiveForARecording) {
  ClipSource source(SmallClip(0.2));
  EXPECT_THAT([&] { Pipeline(GeometricStages()).Measure(source, {.live = true}); },
              testing::ThrowsMessage<Error>(HasSubstr("live is for")));
}

TEST(Run, SilencesOpenCvWithAnyTracker) {
  Pipeline({.pose_tracker = std::make_shared<TrackerStandIn>(),
            .reconstructor = std::make_shared<ReconstructorStandIn>(),
            .scaler = std::make_shared<ScalerStandIn>()})
      .Start();
  EXPECT_EQ(cv::utils::logging::getLogLevel(), cv::utils::logging::LOG_LEVEL_SILENT);
}

TEST(Run, RefusesAnOrientationInDegrees) {
  Frame frame = SmallClip(0.2).at(0).frame;
  frame.orientation.quarter_turns_clockwise = 180;
  EXPECT_THAT([&] { Pipeline(GeometricStages()).Start()->Push(frame); },
              testing::ThrowsMessage<Error>(HasSubstr("not degrees")));
}

TEST(Run, ReportsCoverageAsTheFoodTurns) {
  const auto coverage_after = [](double end_s) {
    const auto run = Pipeline(GeometricStages()).Start();
    EXPECT_THAT(run->Guide().hint, HasSubstr("Hold the food in view"));
    for (const Keyframe& keyframe : SmallClip(end_s)) run->Push(keyframe.frame);
    run->Finish();
    return run->Guide().coverage;
  };
  EXPECT_NEAR(coverage_after(0.3), 0.3, 0.06);
  EXPECT_GT(coverage_after(3), 0.65);
}

TEST(Run, LogsOnTheCallersThread) {
  Clip clip = SmallClip(1);
  clip[4].frame.mask.reset();
  std::vector<std::string> lines;
  const auto log = [&, caller = std::this_thread::get_id()](std::string_view line) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    lines.emplace_back(line);
  };
  ClipSource source(clip);
  Pipeline(GeometricStages()).Measure(source, {.on_log = log});
  EXPECT_THAT(lines, ElementsAre("0.0 s: the food is in sight", "0.5 s: the food is out of sight",
                                 "0.6 s: the food is in sight"));
}

TEST(Guide, NamesTheSideThatWasNotSeen) {
  const auto hint = [](std::vector<Eigen::Vector3d> sights) {
    Guide guide;
    guide.SetInSight(true, 0);
    guide.SetSights(std::move(sights));
    return guide.Advise().hint;
  };
  const Eigen::Vector3d right = Eigen::Vector3d::UnitX();
  const Eigen::Vector3d down = Eigen::Vector3d::UnitY();
  const Eigen::Vector3d away = Eigen::Vector3d::UnitZ();
  EXPECT_THAT(hint({away}), HasSubstr("back"));
  // Looking down shows the top, and looking to the right shows the left side.
  EXPECT_THAT(hint({away, -away, right, -right, down}), HasSubstr("underside"));
  EXPECT_THAT(hint({away, -away, down, -down, right}), HasSubstr("right side"));
  EXPECT_THAT(hint({away, -away, down, -down, right, -right}), HasSubstr("Every side"));
}

}  // namespace
}  // namespace foodtrack
