#include "command_line.h"
#include "foodtrack/hand_profile.h"
#include "support/ffmpeg.h"
#include "support/sample.h"

namespace foodtrack {
namespace {

using testing::HasSubstr;

class CalibrateHandCommand : public CommandLine {
 protected:
  void SetUp() override {
    RunFfmpeg(folder_, "-f lavfi -i color=gray:size=320x240:rate=10:d=0.5 -c:v mpeg4 blank.mp4");
  }
};

TEST_F(CalibrateHandCommand, RefusesBadOptionsBeforeLoadingModels) {
  WriteHandProfile({180, 0.02, 1}, folder_ / "me.json");
  for (const auto& [arguments, cause] :
       {std::pair("calibrate-hand blank.mp4", "--length-mm is required"),
        {"calibrate-hand blank.mp4 --length-mm 92,5", "has a comma"},
        {"calibrate-hand blank.mp4 --length-mm 90 -o me.json", "--force"},
        {"calibrate-hand blank.mp4 --length-mm 90 -o blank.mp4 --force", "overwrite the input"},
        {"calibrate-hand blank.mp4 --length-mm 90 -o absent/me.json", "does not exist"},
        {"calibrate-hand blank.mp4 --length-mm 90 -o . --force", "is a folder"},
        {"measure blank.mp4 --hand-profile absent.json", "absent.json"},
        {"measure blank.mp4 --hand-profile blank.mp4", "not valid JSON"},
        {"measure blank.mp4 --hand-profile me.json --hand-length-mm 180", "excludes"}}) {
    SCOPED_TRACE(arguments);
    const Outcome outcome =
        Foodtrack(std::string(arguments) + " --json --models none", "HF_HUB_OFFLINE=1");
    EXPECT_EQ(outcome.exit_status, 2);
    EXPECT_THAT(outcome.Json().at("message").get<std::string>(), HasSubstr(cause));
  }
}

TEST_F(CalibrateHandCommand, KeepsTheOldProfileWhenNothingIsHeld) {
  folder_.Write("hand-profile.json", "old");
  const Outcome outcome = Foodtrack("calibrate-hand blank.mp4 --length-mm 90 --force");
  EXPECT_EQ(outcome.exit_status, 1);
  EXPECT_THAT(outcome.out, testing::StartsWith("No profile (no_target): "));
  EXPECT_EQ(folder_.Read("hand-profile.json"), "old");
}

TEST_F(CalibrateHandCommand, MakesAProfileFromDepthThatScalesTheVideoAlone) {
  constexpr double kTrueHandMm = 164;
  constexpr double kTrueVolumeMl = 407.2;
  const std::string sample = SampleFolder().string();
  const Outcome calibration = Foodtrack(fmt::format("calibrate-hand '{}' --json", sample));
  ASSERT_EQ(calibration.exit_status, 0) << calibration.out;
  const nlohmann::json profile = nlohmann::json::parse(folder_.Read("hand-profile.json"));
  EXPECT_EQ(calibration.Json().at("hand_profile"), profile);
  EXPECT_NEAR(profile.at("hand_length_mm"), kTrueHandMm, 0.06 * kTrueHandMm);

  const Outcome outcome = Foodtrack(
      fmt::format("measure '{}/rgb.mp4' --hand-profile hand-profile.json --json", sample));
  ASSERT_EQ(outcome.exit_status, 0) << outcome.out;
  const nlohmann::json result = outcome.Json();
  EXPECT_EQ(result.at("scale").at("source"), "hand_profile");
  EXPECT_EQ(result.at("provenance").at("options").at("hand_profile"), profile);
  EXPECT_NEAR(result.at("volume_ml"), kTrueVolumeMl, 0.12 * kTrueVolumeMl);
}

}  // namespace
}  // namespace foodtrack
