#include "foodtrack/pipeline.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <opencv2/imgproc.hpp>

#include "core/mat.h"
#include "mesh/geometry.h"
#include "mesh/topology.h"
#include "pipeline/stand_ins.h"
#include "support/refusal.h"
#include "support/scratch.h"

namespace foodtrack {
namespace {

using namespace synthetic;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Result Measure(const Stages& stages, const Clip& clip, const MeasureOptions& options = {}) {
  ClipSource source(clip);
  return Pipeline(stages).Measure(source, options);
}

auto ThrowsCode(ErrorCode code) {
  return testing::Throws<Error>(testing::Property(&Error::code, code));
}

void ExpectRefusal(const Result& result, Status status, const std::string& advice) {
  EXPECT_EQ(ToString(result.status), ToString(status));
  EXPECT_THAT(result.message, HasSubstr(advice));
  EXPECT_THAT(result.items, IsEmpty());
}

/// The volume is within that share of the truth, and so is the truth within the interval.
void ExpectVolume(const Result& result, const Solid& solid, double share) {
  ASSERT_EQ(result.status, Status::kOk) << result.message;
  const ShapeState& state = result.items.at(0).states.at(0);
  const double truth_ml = solid.VolumeMl();
  EXPECT_NEAR(state.volume_ml / truth_ml, 1, share);
  EXPECT_LT(state.volume_interval_ml.low, truth_ml);
  EXPECT_GT(state.volume_interval_ml.high, truth_ml);
}

/// Every default stage that needs no weights.
Stages GeometricStages() {
  return {.unposed_depth = CreateSensorDepth(),
          .pose_tracker = CreatePoseTracker(),
          .posed_depth = CreateStereoDepth(),
          .reconstructor = CreateReconstructor(),
          .scaler = CreateScaler()};
}

Clip HeldTurn(const Solid& solid) {
  return WithNoise(WithHand(Film({solid}, 0, 4, 12), solid, 187),
                   {.grey_levels = 3, .depth_m = 0.001, .joint_px = 1});
}

// 1% of length is 3% of volume.
TEST(GeometricPipeline, MeasuresWithDepth) {
  const Result result = Measure(GeometricStages(), HeldTurn(Brick()));
  ASSERT_NO_FATAL_FAILURE(ExpectVolume(result, Brick(), 0.04));
  EXPECT_EQ(result.items[0].scale.source, "sensor_depth");
  EXPECT_TRUE(IsClosedManifold(result.items[0].states[0].mesh));
}

TEST(GeometricPipeline, MeasuresFromColourAndALength) {
  const Result result =
      Measure(GeometricStages(), WithoutDepth(HeldTurn(Potato())), {.known = {.length_mm = 100}});
  ASSERT_NO_FATAL_FAILURE(ExpectVolume(result, Potato(), 0.05));
  const Scale& scale = result.items[0].scale;
  EXPECT_EQ(scale.source, "known_length");
  EXPECT_EQ(scale.evidence.size(), 2);
  EXPECT_FALSE(scale.conflict);
}

TEST(GeometricPipeline, MeasuresTheShapeBeforeABiteInSight) {
  const Clip clip =
      Then(Film({}, 0, 3, 10), Film({WithoutBall(Potato(), {-0.05, -0.015, 0}, 0.04)}, 3, 7, 10));
  ExpectVolume(Measure(GeometricStages(), clip), Potato(), 0.05);
}

TEST(GeometricPipeline, DoesWithoutDepthThatHoldsNoReading) {
  const Clip clip = Film({.camera = Shot().camera.Resized(200, 150)}, 0, 3, 8);
  for (const Keyframe& keyframe : clip) AsMat(keyframe.frame.depth->depth).setTo(HUGE_VAL);
  const auto volume_ml = [](const Clip& frames) {
    const Result result = Measure(GeometricStages(), frames, {.known = {.length_mm = 100}});
    return result.items.at(0).states.at(0).volume_ml;
  };
  EXPECT_NEAR(volume_ml(clip) / volume_ml(WithoutDepth(clip)), 1, 1e-3);
}

TEST(GeometricPipeline, RefusesFoodThatNeverTurns) {
  Clip clip(20, Render({}, 0));
  for (int i = 0; i < std::ssize(clip); ++i) clip[i].frame.time_s = i / 10.0;
  ExpectRefusal(Measure(GeometricStages(), WithNoise(clip, {.grey_levels = 3})),
                Status::kTooFewViews, "turn it");
}

TEST(GeometricPipeline, RefusesMasksThatShowNoSolid) {
  const std::vector<std::pair<const char*, std::function<bool(int, int, int)>>> cases = {
      {"everything", [](int, int, int) { return true; }},
      {"a line", [](int, int y, int i) { return y == 40 + i; }},
      {"a corner", [](int x, int y, int i) { return x + y < 16 + i % 3; }},
      {"a checkerboard", [](int x, int y, int i) { return (x / 40 + y / 40 + i) % 2 == 0; }},
      {"a leaping square",
       [](int x, int y, int i) { return x / 20 == 3 * i % 8 && y / 20 == i % 5; }}};
  Clip clip = Film({.camera = Shot().camera.Resized(160, 120)}, 0, 2, 7);
  for (const auto& [name, is_food] : cases) {
    for (int i = 0; i < std::ssize(clip); ++i) {
      LabelImage& labels = clip[i].frame.mask->labels;
      for (int y = 0; y < labels.height(); ++y) {
        for (int x = 0; x < labels.width(); ++x)
          labels.at(x, y) = is_food(x, y, i) ? kFood : kBackground;
      }
    }
    EXPECT_NE(Measure(GeometricStages(), WithoutDepth(clip), {.known = {.length_mm = 100}}).status,
              Status::kOk)
        << name;
  }
}

/// A pipeline of stages that know the truth, until a test changes them. Their unit is the metre.
class ComposedPipeline : public testing::Test {
 protected:
  ComposedPipeline() {
    tracker->track = [this](const std::vector<Frame>& crops) {
      return crops.empty() ? std::vector<Trajectory>() : std::vector{Posed(crops)};
    };
    reconstructor->surface = {.mesh = Potato().ToMesh(), .seen_fraction = 1};
    scaler->scale = Scale{.meters_per_unit = 1, .sigma = 0.01};
  }

  Trajectory Posed(std::span<const Frame> crops) const {
    Trajectory trajectory{.tracked_frames = std::ssize(crops)};
    for (const Frame& crop : crops) {
      trajectory.keyframes.push_back({crop, clip.at(crop.index).cam_from_object});
    }
    return trajectory;
  }

  Result Measured(const MeasureOptions& options = {}) const {
    return Measure(stages, clip, options);
  }

  /// What reaches the tracker.
  std::vector<Frame> Crops(const MeasureOptions& options = {}) {
    std::vector<Frame> received;
    tracker->track = [&](const std::vector<Frame>& crops) {
      received = crops;
      return std::vector<Trajectory>();
    };
    Measured(options);
    return received;
  }

  void UseSuperResolver(Change resolve) {
    const auto resolver = std::make_shared<SuperResolverStandIn>();
    resolver->resolve = std::move(resolve);
    stages.super_resolver = resolver;
  }

  Clip clip = Film({.camera = Shot().camera.Resized(160, 120)}, 0, kTurnS, 2);
  std::shared_ptr<TrackerStandIn> tracker = std::make_shared<TrackerStandIn>();
  std::shared_ptr<ReconstructorStandIn> reconstructor = std::make_shared<ReconstructorStandIn>();
  std::shared_ptr<ScalerStandIn> scaler = std::make_shared<ScalerStandIn>();
  Stages stages{.pose_tracker = tracker, .reconstructor = reconstructor, .scaler = scaler};
};

TEST_F(ComposedPipeline, DescribesTheFoodInRealUnits) {
  scaler->scale->meters_per_unit = 2;
  stages.weights = {{"model", "checksum"}};
  const Result result = Measured({.known = {.length_mm = 200}});
  ASSERT_EQ(result.status, Status::kOk);
  EXPECT_THAT(result.message, IsEmpty());
  EXPECT_THAT(result.hints, IsEmpty());
  EXPECT_EQ(result.frames_read, 12);
  EXPECT_EQ(result.frames_tracked, 12);
  EXPECT_EQ(result.focal_px, 160);
  EXPECT_EQ(result.provenance.weights, stages.weights);
  EXPECT_EQ(result.provenance.known.length_mm, 200);
  for (const char* stage : {"read", "track", "reconstruct", "repair", "scale"}) {
    EXPECT_TRUE(result.timings_s.contains(stage)) << stage;
  }

  const ShapeState& state = result.items.at(0).states.at(0);
  EXPECT_NEAR(state.volume_ml / Potato().VolumeMl(), 8, 0.05);
  EXPECT_NEAR(1e6 * SignedVolume(state.mesh), state.volume_ml, 1e-6);
  EXPECT_LT((state.dimensions_mm - Eigen::Vector3d(200, 140, 112)).norm(), 1);
  EXPECT_EQ(state.start_s, 0);
  EXPECT_EQ(state.end_s, 5.5);
}

TEST_F(ComposedPipeline, JoinsTheDoubtsOfSizeAndShapeInTheInterval) {
  reconstructor->surface.volume_sigma = 0.04;
  const ShapeState state = Measured().items.at(0).states.at(0);
  const double factor = std::exp(1.96 * 0.05);  // Three times the scale's 0.01, and 0.04.
  EXPECT_NEAR(state.volume_interval_ml.low, state.volume_ml / factor, 1e-6);
  EXPECT_NEAR(state.volume_interval_ml.high, state.volume_ml * factor, 1e-6);
}

TEST_F(ComposedPipeline, HintsAtWhatWouldHelp) {
  reconstructor->surface.seen_fraction = 0.7;
  reconstructor->surface.outline_error = 0.05;
  scaler->scale->sigma = 0.07;
  EXPECT_THAT(Measured().hints,
              ElementsAre(HasSubstr("30%"), HasSubstr("more slowly"), HasSubstr("longest length")));
  scaler->scale->conflict = true;
  EXPECT_THAT(Measured().hints, testing::Contains(HasSubstr("disagree")));
}

TEST_F(ComposedPipeline, NamesTheSideToShowWhenItSawTooLittle) {
  clip = Film({}, 0, 0.4, 30);
  const Result result = Measured();
  EXPECT_EQ(result.status, Status::kTooFewViews);
  EXPECT_THAT(result.hints, ElementsAre(HasSubstr("at 0.4 s, to show its back")));
}

TEST_F(ComposedPipeline, GivesTheTargetToTheSegmenterAndTakesItsLateMasks) {
  const Clip masked = clip;
  for (Keyframe& keyframe : clip) keyframe.frame.mask.reset();
  const auto segmenter = std::make_shared<SegmenterStandIn>();
  segmenter->segment = [&](Frame frame, const Target& target) {
    if (target.point_px == Eigen::Vector2d(80, 60)) frame.mask = masked.at(frame.index).frame.mask;
    return frame;
  };
  stages.segmenter = segmenter;
  const Result result = Measured({.target = {.point_px = Eigen::Vector2d(80, 60)}});
  EXPECT_EQ(result.frames_tracked, 12);
  EXPECT_THAT(result.provenance.point_px, ElementsAre(80, 60));
}

TEST_F(ComposedPipeline, MeasuresTheSameFoodThroughASuperResolver) {
  UseSuperResolver([](const Frame& crop) {
    cv::Mat large;
    cv::resize(AsMat(crop.image), large, {}, 2, 2);
    return WithImage(crop, AsImage<RgbImage>(large));
  });
  stages.reconstructor = CreateReconstructor();
  scaler->scale->sigma = 0.02;
  const Result result = Measured();
  ExpectVolume(result, Potato(), 0.04);
  EXPECT_EQ(result.focal_px, 160);
  const std::vector<Frame> crops = Crops();
  ASSERT_EQ(crops.size(), 12);
  EXPECT_EQ(crops.back().camera.focal_px.x(), 320);
}

TEST_F(ComposedPipeline, TracksOnlyTheMeasuringCamerasViewsOfFood) {
  clip[3].frame.mask.reset();
  clip[5].frame.camera_id = 1;
  stages.unposed_depth = CreateSensorDepth();
  const std::vector<Frame> crops = Crops();
  ASSERT_EQ(crops.size(), 10);
  EXPECT_EQ(crops[3].time_s, 2);
  EXPECT_EQ(crops[4].time_s, 3);
  EXPECT_TRUE(std::isnan(crops[0].depth->depth.at(0, 0))) << "the wall's depth was kept";
}

TEST_F(ComposedPipeline, TurnsFramesUpright) {
  const Camera lying = Crops().at(0).camera;
  for (Keyframe& keyframe : clip) keyframe.frame.orientation.quarter_turns_clockwise = 1;
  const Camera standing = Crops().at(0).camera;
  EXPECT_GT(lying.width, lying.height);
  EXPECT_EQ(standing.height, lying.width);
}

TEST_F(ComposedPipeline, ReportsTheEstimatedFocalLength) {
  tracker->track = [&](const std::vector<Frame>& crops) {
    Trajectory trajectory = Posed(crops);
    trajectory.focal_factor = 1.25;
    return std::vector{trajectory};
  };
  EXPECT_EQ(Measured().focal_px, 200);
}

TEST_F(ComposedPipeline, PutsAGivenFocalLengthInPlaceOfAGuess) {
  for (Keyframe& keyframe : clip) keyframe.frame.camera.focal_is_guess = true;
  const Frame crop = Crops({.focal_px = 200}).at(0);
  EXPECT_FALSE(crop.camera.focal_is_guess);
  EXPECT_EQ(crop.camera.focal_px, Eigen::Vector2d(200, 200));
  EXPECT_EQ(crop.depth->camera.focal_px, Eigen::Vector2d(200, 200));
}

TEST_F(ComposedPipeline, PassesOverAGlimpseUnlessTheFoodWasBittenAfterIt) {
  bool bitten = false;
  tracker->track = [&](std::span<const Frame> crops) {
    std::vector states{Posed(crops.first(2)), Posed(crops.subspan(2))};
    states[1].lost_a_part = bitten;
    return states;
  };
  EXPECT_EQ(Measured().items.at(0).states.at(0).start_s, 1);
  bitten = true;
  ExpectRefusal(Measured(), Status::kTooFewViews, "before the first bite");
}

TEST_F(ComposedPipeline, RefusesAClipWithoutFood) {
  for (Keyframe& keyframe : clip) keyframe.frame.mask->labels = LabelImage(160, 120);
  ExpectRefusal(Measured(), Status::kNoTarget, "point or a box");
}

TEST_F(ComposedPipeline, RefusesViewsFromOneSide) {
  clip = Film({}, 0, 0.3, 30);
  ExpectRefusal(Measured(), Status::kTooFewViews, "every side");
}

TEST_F(ComposedPipeline, RefusesASurfaceThatWasMostlyUnseen) {
  reconstructor->surface.seen_fraction = 0.3;
  ExpectRefusal(Measured(), Status::kTooFewViews, "every side");
}

TEST_F(ComposedPipeline, RefusesViewsThatFitNoShape) {
  for (const double outline_error : {0.3, std::nan("")}) {
    reconstructor->surface.outline_error = outline_error;
    ExpectRefusal(Measured(), Status::kTrackingFailed, "more slowly");
  }
  reconstructor->surface = {};
  ExpectRefusal(Measured(), Status::kTrackingFailed, "more slowly");
}

TEST_F(ComposedPipeline, RefusesAShapeOfUnknownSize) {
  stages.scaler = CreateScaler();
  clip = WithoutDepth(clip);
  ExpectRefusal(Measured(), Status::kNoScale, "longest length");
}

TEST_F(ComposedPipeline, ThrowsOnAScaleThatIsNoNumber) {
  scaler->scale->meters_per_unit = std::nan("");
  EXPECT_THROW(Measured(), Error);
}

TEST_F(ComposedPipeline, ThrowsOnASharpenedImageThatDoesNotFitItsCamera) {
  UseSuperResolver([](Frame crop) {
    crop.image = RgbImage(8, 8);
    return crop;
  });
  EXPECT_THAT([&] { Crops(); }, IsRefusedWith("the image is 8x8"));
}

TEST_F(ComposedPipeline, ThrowsOnAKeyframeWithoutAPose) {
  clip[4].cam_from_object.reset();
  EXPECT_THAT([&] { Measured(); }, IsRefusedWith("keyframe 4"));
}

TEST_F(ComposedPipeline, ReportsProgressAndStopsWheneverAsked) {
  int reports = 0;
  std::vector<double> fractions;
  Measured({.on_progress = [&](const Progress& progress) {
    ++reports;
    EXPECT_FALSE(progress.step.empty());
    if (progress.fraction) fractions.push_back(*progress.fraction);
    return true;
  }});
  ASSERT_GE(fractions.size(), clip.size());
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.front(), 0);
  EXPECT_EQ(fractions.back(), 1);

  for (int last = 1; last <= reports; ++last) {
    int count = 0;
    const MeasureOptions options{.on_progress = [&](const Progress&) { return ++count < last; }};
    EXPECT_THAT([&] { Measured(options); }, ThrowsCode(ErrorCode::kCancelled));
    EXPECT_EQ(count, last);
  }
}

TEST_F(ComposedPipeline, LetsTheCallersOwnExceptionsThrough) {
  struct Own {};
  tracker->track = [](const std::vector<Frame>&) -> std::vector<Trajectory> { throw Own(); };
  EXPECT_THROW(Measured(), Own);
}

TEST_F(ComposedPipeline, ServesTwoClipsAtOnce) {
  stages.scaler = CreateScaler();
  clip = WithoutDepth(clip);
  const Pipeline pipeline(stages);
  const auto volume_ml = [&](double length_mm) {
    ClipSource source(clip);
    return pipeline.Measure(source, {.known = {length_mm}}).items.at(0).states.at(0).volume_ml;
  };
  auto doubled = std::async(std::launch::async, volume_ml, 200);
  const double plain = volume_ml(100);
  EXPECT_NEAR(doubled.get() / plain, 8, 1e-9);
}

TEST_F(ComposedPipeline, NamesABadFrameAndGoesOnWithoutIt) {
  const auto run = Pipeline(stages).Start();
  EXPECT_THAT([&] { run->Finish(); }, IsRefusedWith("no frames"));
  for (const Keyframe& keyframe : clip) run->Push(keyframe.frame);
  EXPECT_THAT([&] { run->Push(clip[0].frame); }, IsRefusedWith("frame 12 is at 0 s"));
  Frame misfit = clip.back().frame;
  misfit.mask->labels = LabelImage(16, 12);
  EXPECT_THAT([&] { run->Push(misfit); }, IsRefusedWith("frame 12: the mask is 16x12"));

  EXPECT_EQ(run->Finish().frames_tracked, 12);
  EXPECT_THAT([&] { run->Push(clip.back().frame); }, IsRefusedWith("finished"));
  EXPECT_THAT([&] { run->Finish(); }, IsRefusedWith("finished"));
}

TEST_F(ComposedPipeline, RefusesBadOptions) {
  const Eigen::Vector2d low(10, 10);
  const Eigen::Vector2d high(50, 50);
  const std::vector<std::pair<MeasureOptions, std::string>> cases = {
      {{.focal_px = 0}, "focal_px"},
      {{.focal_px = std::nan("")}, "focal_px"},
      {{.focal_px = 4.2}, "not millimetres"},
      {{.known = {.length_mm = 0.1}}, "length_mm"},
      {{.target = {low, Eigen::AlignedBox2d(low, high)}}, "not both"},
      {{.target = {low * std::nan("")}}, "point"},
      {{.target = {.box_px = Eigen::AlignedBox2d(high, low)}}, "box"}};
  for (const auto& [options, words] : cases) {
    EXPECT_THAT([&] { Measured(options); }, IsRefusedWith(words));
  }
  EXPECT_THAT([] { SetThreadCount(0); }, IsRefusedWith("threads"));
}

TEST_F(ComposedPipeline, RefusesToLackAStageThatItNeeds) {
  EXPECT_THAT([&] { Pipeline({.reconstructor = reconstructor, .scaler = scaler}); },
              IsRefusedWith("pose_tracker"));
  EXPECT_THAT([&] { Pipeline({.pose_tracker = tracker, .scaler = scaler}); },
              IsRefusedWith("reconstructor"));
  EXPECT_THAT([&] { Pipeline({.pose_tracker = tracker, .reconstructor = reconstructor}); },
              IsRefusedWith("scaler"));
}

TEST_F(ComposedPipeline, SavesPicturesOfEachStage) {
  const ScratchFolder scratch;
  Measured({.debug_folder = scratch / "debug"});
  for (const std::string part : {"debug/masks", "debug/tracks", "debug/mesh"}) {
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(scratch / part)), 12);
    EXPECT_THAT(scratch.Read(part + "/000011.jpg"), testing::StartsWith("\xFF\xD8\xFF"));
  }
  EXPECT_NE(scratch.Read("debug/mesh/000011.jpg"), scratch.Read("debug/masks/000011.jpg"));
}

TEST_F(ComposedPipeline, SaysAtOnceThatItCannotSavePictures) {
  const ScratchFolder scratch;
  const MeasureOptions options{.debug_folder = scratch.Write("file", "")};
  EXPECT_THAT([&] { Pipeline(stages).Start(options); }, ThrowsCode(ErrorCode::kWriteFailed));
}

}  // namespace
}  // namespace foodtrack
