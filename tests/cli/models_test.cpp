#include "command_line.h"

namespace foodtrack {
namespace {

using testing::ContainsRegex;

TEST_F(CommandLine, ModelsListsWhatIsPresentAndMissing) {
  const Outcome outcome = Foodtrack("models --models weights");
  EXPECT_EQ(outcome.exit_status, 0);
  EXPECT_THAT(outcome.out, ContainsRegex("sam2.1-hiera-tiny +Apache-2.0 +155.9 MB  missing"));
  EXPECT_THAT(outcome.out, ContainsRegex("hand_landmark_full +Apache-2.0 +5.5 MB  present"));
  EXPECT_FALSE(exists(folder_ / "weights"));
}

TEST_F(CommandLine, ModelsSaysWhyItCannotDownload) {
  const Outcome outcome = Foodtrack("models --download --models weights", "HF_HUB_OFFLINE=1");
  EXPECT_EQ(outcome.exit_status, 1);
  EXPECT_THAT(outcome.err, testing::HasSubstr("HF_HUB_OFFLINE"));
}

}  // namespace
}  // namespace foodtrack
