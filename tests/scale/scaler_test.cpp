#include "foodtrack/scaler.h"

#include <gmock/gmock.h>

#include <cmath>

#include "foodtrack/result.h"
#include "support/refusal.h"
#include "synthetic/shot.h"

namespace foodtrack {
namespace {

using namespace synthetic;
using testing::Field;

constexpr double kMetersPerUnit = 0.25;

std::optional<Scale> Estimate(const Clip& clip, const KnownSizes& known = {}) {
  Mesh mesh = Potato().ToMesh();
  for (Eigen::Vector3d& vertex : mesh.vertices) vertex /= kMetersPerUnit;
  return CreateScaler()->Estimate({InUnitsOf(clip, kMetersPerUnit)}, mesh, known);
}

Clip Held(double hand_length_mm, double duration_s = 2) {
  return WithHand(Film({}, 0, duration_s, 10 / duration_s), Potato(), hand_length_mm);
}

/// Against the truth, as a logarithm like `Scale::sigma`.
double ErrorOf(const Scale& scale) { return std::log(scale.meters_per_unit / kMetersPerUnit); }

TEST(Scaler, TakesAKnownLength) {
  const Clip clip = WithoutDepth(Film({}, 0, 2, 10));
  const Scale scale = Estimate(clip, {.length_mm = 100}).value();
  EXPECT_EQ(scale.source, "known_length");
  EXPECT_NEAR(ErrorOf(scale), 0, 5e-3);  // Half a pixel at each end.
  EXPECT_LT(scale.sigma, 0.02);
  EXPECT_GT(Estimate(clip, {.length_mm = 20})->sigma, 2 * scale.sigma);
}

TEST(Scaler, DoubtsALengthWhoseEndsNoViewShows) {
  EXPECT_GT(Estimate({}, {.length_mm = 100})->sigma, 0.03);
}

TEST(Scaler, TakesTheLengthFromOutlinesWhereTheMeshFallsShort) {
  Mesh mesh = Potato().ToMesh();
  for (Eigen::Vector3d& vertex : mesh.vertices) vertex *= 0.96;
  const auto scale =
      CreateScaler()->Estimate({WithoutDepth(Film({}, 0, 2, 10))}, mesh, {.length_mm = 100});
  EXPECT_NEAR(scale.value().meters_per_unit, 1, 0.01);
}

TEST(Scaler, TakesSensorDepth) {
  const Scale scale = Estimate(Film({}, 0, 2, 3)).value();
  EXPECT_EQ(scale.source, "sensor_depth");
  EXPECT_NEAR(ErrorOf(scale), 0, 1e-3);
  EXPECT_LT(scale.sigma, 0.02);
}

TEST(Scaler, ReadsSensorDepthAtTrackedPointsAndNotAtASwollenSurface) {
  Trajectory trajectory{Film({}, 0, 2, 3)};
  Mesh swollen = Potato().ToMesh();
  for (std::size_t i = 0; i < swollen.vertices.size(); i += 10) {
    SurfacePoint& point = trajectory.points.emplace_back(swollen.vertices[i]);
    for (int index = 0; index < std::ssize(trajectory.keyframes); ++index) {
      const auto& [frame, cam_from_object] = trajectory.keyframes[index];
      const Eigen::Vector3d in_cam = *cam_from_object * point.position;
      const bool faces_camera =
          (cam_from_object->linear() * point.position.normalized()).z() < -0.6;
      if (faces_camera) point.sightings.push_back({index, frame.camera.Project(in_cam)});
    }
  }
  for (Eigen::Vector3d& vertex : swollen.vertices) vertex *= 1.1;
  EXPECT_NEAR(CreateScaler()->Estimate(trajectory, swollen, {})->meters_per_unit, 1, 0.003);
  trajectory.points.clear();
  EXPECT_GT(CreateScaler()->Estimate(trajectory, swollen, {})->meters_per_unit, 1.015);
}

TEST(Scaler, TakesSensorDepthThroughNoiseAndFingers) {
  EXPECT_NEAR(ErrorOf(Estimate(WithNoise(Held(187), {.depth_m = 0.003})).value()), 0, 0.005);
}

TEST(Scaler, TakesAGivenHandLength) {
  const Scale scale = Estimate(WithoutDepth(Held(165)), {.hand_length_mm = 165}).value();
  EXPECT_EQ(scale.source, "hand_length");
  EXPECT_NEAR(ErrorOf(scale), 0, 0.005);
}

TEST(Scaler, TakesAHandWhoseJointsJitter) {
  const Clip clip = WithNoise(WithoutDepth(Held(187)), {.joint_px = 2});
  EXPECT_NEAR(ErrorOf(Estimate(clip, {.hand_length_mm = 187}).value()), 0, 0.03);
}

TEST(Scaler, AssumesAnAverageHandWithMoreDoubt) {
  const Clip clip = WithoutDepth(Held(170));
  const Scale scale = Estimate(clip).value();
  EXPECT_EQ(scale.source, "average_hand");
  EXPECT_NEAR(ErrorOf(scale), std::log(187.0 / 170), 0.005);
  EXPECT_LT(ErrorOf(scale), 1.96 * scale.sigma);
  EXPECT_GT(scale.sigma, 1.5 * Estimate(clip, {.hand_length_mm = 170})->sigma);
}

TEST(Scaler, DoubtsAHandMoreThatHardlyTurns) {
  const KnownSizes known{.hand_length_mm = 187};
  const Scale scale = Estimate(WithoutDepth(Held(187, 0.1)), known).value();
  EXPECT_LT(std::abs(ErrorOf(scale)), 1.96 * scale.sigma);
  EXPECT_GT(scale.sigma, 1.5 * Estimate(WithoutDepth(Held(187)), known)->sigma);
}

/// Changes each keyframe's first hand, given its time.
template <typename Change>
Clip WithChangedHand(Clip clip, const Change& change) {
  for (Keyframe& keyframe : clip) change(keyframe.frame.hands->at(0), keyframe.frame.time_s);
  return clip;
}

TEST(Scaler, ReadsATurningHandInSpiteOfTheNetworksFlatDepths) {
  const Clip clip = WithChangedHand(WithoutDepth(Held(187)), [](Hand& hand, double) {
    for (Eigen::Vector3f& joint : hand.joints_px) joint.z() /= 2;
  });
  EXPECT_NEAR(ErrorOf(Estimate(clip, {.hand_length_mm = 187}).value()), 0, 0.01);
}

TEST(Scaler, PassesOverAHandThatOnlyHoversByTheFood) {
  Clip clip = WithoutDepth(Held(187));
  Hand hovering = clip.front().frame.hands->at(0);
  hovering.id = 1;
  const Eigen::Vector3f tip = hovering.joints_px[8];
  for (Eigen::Vector3f& joint : hovering.joints_px) joint = tip + 0.7F * (joint - tip);
  for (Keyframe& keyframe : std::span(clip).first(7)) keyframe.frame.hands->push_back(hovering);
  EXPECT_NEAR(ErrorOf(Estimate(clip, {.hand_length_mm = 187}).value()), 0, 0.015);
}

TEST(Scaler, DoubtsAGripThatSlips) {
  const KnownSizes known{.hand_profile = HandProfile{187, 0.005, 1}};
  const Clip firm = WithoutDepth(Held(187));
  const Clip loose = WithChangedHand(firm, [](Hand& hand, double time_s) {
    const float palm_px = (hand.joints_px[9] - hand.joints_px[0]).norm();
    for (Eigen::Vector3f& joint : hand.joints_px)
      joint.y() += 0.15 * palm_px * std::sin(6 * time_s);
  });
  const Scale scale = Estimate(loose, known).value();
  EXPECT_LT(std::abs(ErrorOf(scale)), 1.96 * scale.sigma);
  EXPECT_GT(scale.sigma, 1.5 * Estimate(firm, known)->sigma);
}

TEST(Scaler, DoubtsGripsThatDisagree) {
  const KnownSizes known{.hand_profile = HandProfile{187, 0.005, 1}};
  const auto with_second_hand = [&](double length_mm) {
    const Clip second = WithChangedHand(Held(length_mm), [](Hand& hand, double) { hand.id = 1; });
    return Estimate(WithoutDepth(Then(Held(187), second)), known).value();
  };
  EXPECT_GT(with_second_hand(160).sigma, 1.5 * with_second_hand(187).sigma);
}

TEST(Scaler, FusesEverySource) {
  const Scale scale = Estimate(Held(187), {.length_mm = 100}).value();
  const auto from = [](const char* source) { return Field(&ScaleEvidence::source, source); };
  EXPECT_THAT(scale.evidence,
              testing::UnorderedElementsAre(from("known_length"), from("sensor_depth"),
                                            from("average_hand")));
  EXPECT_THAT(scale.evidence,
              testing::Each(Field(&ScaleEvidence::sigma, testing::Gt(scale.sigma))));
  EXPECT_FALSE(scale.conflict);
  EXPECT_NEAR(ErrorOf(scale), 0, 0.005);
}

TEST(Scaler, NoticesALengthThatDepthContradicts) {
  const Scale scale = Estimate(Film({}, 0, 2, 3), {.length_mm = 130}).value();
  EXPECT_TRUE(scale.conflict);
  EXPECT_LT(std::abs(ErrorOf(scale)), 1.96 * scale.sigma);
}

TEST(Scaler, GivesNothingWithoutEvidence) {
  Clip clip = Film({}, 0, 2, 3);
  EXPECT_FALSE(Estimate(WithoutDepth(clip)));
  EXPECT_FALSE(Estimate(WithoutDepth(clip), {.hand_length_mm = 187}));
  for (Keyframe& keyframe : clip) keyframe.frame.depth->unit = DepthUnit::kRelative;
  EXPECT_FALSE(Estimate(clip));
}

TEST(Scaler, RefusesImplausibleSizesAndAnEmptyMesh) {
  for (const double bad : {0.18, 0.0, -100.0, 18000.0, std::nan("")}) {
    EXPECT_THAT([&] { Estimate({}, {.length_mm = bad}); }, IsRefusedWith("length_mm"));
    EXPECT_THAT([&] { Estimate({}, {.hand_length_mm = bad}); }, IsRefusedWith("hand_length_mm"));
  }
  EXPECT_THAT([] { CreateScaler()->Estimate({}, {}, {.length_mm = 100}); }, IsRefusedWith("empty"));
}

HandProfile Calibrate(const Clip& clip, const KnownSizes& known) {
  return CalibrateHand({.status = Status::kOk,
                        .items = {{.scale = Estimate(clip, known).value()}},
                        .provenance = {.known = known}});
}

TEST(CalibrateHand, ReadsTheHandFromALengthOrDepthWhateverWasAssumed) {
  const Clip clip = Held(150);
  const HandProfile profile = Calibrate(WithoutDepth(clip), {.length_mm = 100});
  EXPECT_NEAR(profile.hand_length_mm, 150, 1.5);
  EXPECT_NEAR(Calibrate(clip, {}).hand_length_mm, 150, 1.5);
  for (const KnownSizes& known : {KnownSizes{100, 200}, {100, {}, HandProfile{210, 0.02, 1}}}) {
    const HandProfile again = Calibrate(WithoutDepth(clip), known);
    EXPECT_NEAR(again.hand_length_mm, profile.hand_length_mm, 1e-9);
    EXPECT_NEAR(again.sigma, profile.sigma, 1e-9);
  }
}

TEST(CalibrateHand, GivesAProfileThatScalesAnotherClip) {
  HandProfile profile = Calibrate(Held(160), {.length_mm = 100});
  const Clip other = WithoutDepth(Held(160, 3));
  const Scale scale = Estimate(other, {.hand_profile = profile}).value();
  EXPECT_EQ(scale.source, "hand_profile");
  EXPECT_NEAR(ErrorOf(scale), 0, 0.01);
  EXPECT_LT(scale.sigma, Estimate(other, {.hand_length_mm = 160})->sigma);

  ++profile.ruler;
  const Scale by_another_ruler = Estimate(other, {.hand_profile = profile}).value();
  EXPECT_DOUBLE_EQ(by_another_ruler.meters_per_unit, scale.meters_per_unit);
  EXPECT_GT(by_another_ruler.sigma, 1.5 * scale.sigma);
}

TEST(CalibrateHand, SaysWhatAClipLacks) {
  const Clip clip = Held(187);
  EXPECT_THAT([] { CalibrateHand({}); }, IsRefusedWith("no_target"));
  EXPECT_THAT([&] { Calibrate(WithoutDepth(clip), {}); }, IsRefusedWith("length_mm"));
  EXPECT_THAT([&] { Calibrate(Film({}, 0, 2, 3), {}); }, IsRefusedWith("no gripping hand"));
  EXPECT_THAT([&] { Calibrate(clip, {.length_mm = 130}); }, IsRefusedWith("disagree"));
  EXPECT_THAT([&] { Calibrate(WithoutDepth(clip), {.length_mm = 200}); },
              IsRefusedWith("check the object's length"));
}

TEST(Scaler, RefusesABadProfileOrOneBesideAHandLength) {
  EXPECT_THAT([] { Estimate({}, {.hand_profile = HandProfile()}); }, IsRefusedWith("profile"));
  const KnownSizes both{.hand_length_mm = 180, .hand_profile = HandProfile{180, 0.02, 1}};
  EXPECT_THAT([&] { Estimate({}, both); }, IsRefusedWith("not both"));
}

std::optional<Scale> Fuse(const std::vector<ScaleEvidence>& evidence) {
  return FuseScale(evidence);
}

TEST(FuseScale, WeighsLogarithmsByInverseVariance) {
  const Scale scale = Fuse({{"rough", 2 * std::exp(0.05), 0.04}, {"fine", 2, 0.02}}).value();
  EXPECT_NEAR(scale.meters_per_unit, 2 * std::exp(0.01), 1e-12);
  EXPECT_NEAR(scale.sigma, 0.04 / std::sqrt(5), 1e-12);
  EXPECT_EQ(scale.source, "fine");
  EXPECT_FALSE(scale.conflict);
}

TEST(FuseScale, WidensTowardsEvidenceInConflict) {
  const Scale scale = Fuse({{"one", 1, 0.01}, {"other", 1.5, 0.02}}).value();
  EXPECT_TRUE(scale.conflict);
  EXPECT_LT(scale.meters_per_unit * std::exp(-1.96 * scale.sigma), 1);
  EXPECT_GT(scale.meters_per_unit * std::exp(1.96 * scale.sigma), 1.5 * std::exp(-1.96 * 0.02));
}

TEST(FuseScale, GivesNothingForNoEvidence) { EXPECT_FALSE(Fuse({})); }

TEST(FuseScale, RefusesEvidenceThatIsNotPositive) {
  for (const double bad : {0.0, -1.0, std::nan(""), HUGE_VAL}) {
    EXPECT_THAT([&] { Fuse({{"ruler", bad, 0.01}}); }, IsRefusedWith("ruler"));
    EXPECT_THAT([&] { Fuse({{"ruler", 1, bad}}); }, IsRefusedWith("ruler"));
  }
}

}  // namespace
}  // namespace foodtrack
