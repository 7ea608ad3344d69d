#include <csignal>

#include "command_line.h"
#include "foodtrack/mesh_io.h"
#include "foodtrack/mesh_repair.h"
#include "support/ffmpeg.h"

namespace foodtrack {
namespace {

using testing::HasSubstr;

constexpr double kTrueVolumeMl = 407.2;

class MeasureCommand : public CommandLine {
 protected:
  void SetUp() override {
    RunFfmpeg(folder_, "-f lavfi -i color=gray:size=320x240:rate=10:d=0.5 -c:v mpeg4 blank.mp4");
  }

  /// With no weights to be had, any other answer shows that the models were not asked for.
  Outcome MeasureWithoutModels(const std::string& arguments) const {
    return Foodtrack("measure " + arguments + " --json --models none", "HF_HUB_OFFLINE=1");
  }
};

TEST_F(MeasureCommand, RefusesBadOptionsAndInputBeforeLoadingModels) {
  for (const auto& [arguments, cause] : {std::pair("", "INPUT is required"),
                                         {"absent.mp4", "absent.mp4 does not exist"},
                                         {"$(printf 'caf\\351.mp4')", "does not exist"},
                                         {"blank.mp4 --lenght-mm 90", "--lenght-mm"},
                                         {"blank.mp4 --length-mm long", "--length-mm"},
                                         {"blank.mp4 --length-mm ''", "--length-mm"},
                                         {"blank.mp4 --length-mm 0.12", "0.12"},
                                         {"blank.mp4 --length-mm nan", "nan"},
                                         {"blank.mp4 --length-mm 92,5", "has a comma"},
                                         {"blank.mp4 --hand-length-mm 19", "19"},
                                         {"blank.mp4 --focal-px 26", "26"},
                                         {"blank.mp4 --point 10", "--point"},
                                         {"blank.mp4 --point 400,10", "320x240"},
                                         {"blank.mp4 --box 90,90,10,10", "box"},
                                         {"blank.mp4 --point 5,5 --box 1,1,9,9", "excludes"},
                                         {"blank.mp4 --threads 0", "--threads"},
                                         {"blank.mp4 --device tpu", "--device"},
                                         {"blank.mp4 --mesh food.xyz", "food.xyz"},
                                         {"blank.mp4 --mesh absent/food.ply", "absent"},
                                         {"blank.mp4 --debug blank.mp4/debug", "--debug"}}) {
    SCOPED_TRACE(arguments);
    const Outcome outcome = MeasureWithoutModels(arguments);
    EXPECT_EQ(outcome.exit_status, 2);
    EXPECT_THAT(outcome.Json().at("message").get<std::string>(), HasSubstr(cause));
    EXPECT_TRUE(outcome.Json().at("volume_ml").is_null());
  }
}

TEST_F(MeasureCommand, NeverWritesOverItsInput) {
  std::filesystem::create_symlink("blank.mp4", folder_ / "food.ply");
  const Outcome outcome = MeasureWithoutModels("blank.mp4 --mesh food.ply");
  EXPECT_EQ(outcome.exit_status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("would overwrite the input"));
}

TEST_F(MeasureCommand, SaysWhenWeightsAreMissing) {
  const Outcome outcome = MeasureWithoutModels("--point 10,10 blank.mp4");
  EXPECT_EQ(outcome.exit_status, 1);
  EXPECT_EQ(outcome.Json().at("status"), "model_unavailable");
}

TEST_F(MeasureCommand, GivesACauseAndNoMeshWhenNothingIsHeld) {
  const Outcome outcome = Foodtrack("measure blank.mp4 --mesh food.ply");
  EXPECT_EQ(outcome.exit_status, 1);
  EXPECT_THAT(outcome.out, testing::StartsWith("No volume (no_target): "));
  EXPECT_EQ(outcome.err, "") << "progress is for terminals only";
  EXPECT_FALSE(std::filesystem::exists(folder_ / "food.ply"));
}

TEST_F(CommandLine, CancelsOnCtrlC) {
  // The signal is sent once the command catches it: bit 1 of SigCgt is SIGINT.
  folder_.Write("interrupt.sh", R"(
    (while grep -qs '^SigCgt:.*[014589cd]$' /proc/$$/status; do sleep 0.1; done; kill -INT $$) &
    exec env --default-signal=INT "$@")");
  const Outcome outcome = Foodtrack("demo --json --mesh food.ply", "sh interrupt.sh");
  EXPECT_EQ(outcome.exit_status, 128 + SIGINT);
  EXPECT_EQ(outcome.Json().at("status"), "cancelled");
  EXPECT_FALSE(std::filesystem::exists(folder_ / "food.ply"));
}

TEST_F(CommandLine, DemoMeasuresTheSampleWithinTenPercent) {
  const Outcome outcome = Foodtrack("demo --json --mesh food.ply");
  ASSERT_EQ(outcome.exit_status, 0) << outcome.out;
  EXPECT_EQ(outcome.err, "");
  const nlohmann::json result = outcome.Json();
  const double volume_ml = result.at("volume_ml");
  EXPECT_NEAR(volume_ml, kTrueVolumeMl, 0.1 * kTrueVolumeMl);
  EXPECT_LT(result.at("volume_interval_ml").at(0), volume_ml);
  EXPECT_GT(result.at("volume_interval_ml").at(1), volume_ml);
  EXPECT_EQ(result.at("scale").at("source"), "sensor_depth");
  EXPECT_EQ(result.at("frames").at("read"), 226);
  const double saved_m3 = RepairMesh(ReadMesh(folder_ / "food.ply")).volume.value();
  EXPECT_NEAR(saved_m3 * 1e6, volume_ml, 1e-3 * volume_ml);
}

}  // namespace
}  // namespace foodtrack
