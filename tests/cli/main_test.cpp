#include "command_line.h"

namespace foodtrack {
namespace {

using testing::HasSubstr;

TEST_F(CommandLine, PrintsItsVersionAndHelp) {
  const Outcome version = Foodtrack("--version");
  EXPECT_EQ(version.exit_status, 0);
  EXPECT_THAT(version.out, testing::MatchesRegex("foodtrack [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  const Outcome help = Foodtrack("--help");
  EXPECT_EQ(help.exit_status, 0);
  EXPECT_THAT(help.out, HasSubstr("--version"));
}

TEST_F(CommandLine, RefusesAMissingOrUnknownCommand) {
  EXPECT_EQ(Foodtrack("").exit_status, 2);
  const Outcome outcome = Foodtrack("mesure");
  EXPECT_EQ(outcome.exit_status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::StartsWith("foodtrack: The following argument"));
  EXPECT_THAT(outcome.err, HasSubstr("mesure"));
}

TEST_F(CommandLine, AnswersAUsageErrorInJson) {
  const Outcome outcome = Foodtrack("mesure --json");
  EXPECT_EQ(outcome.exit_status, 2);
  EXPECT_EQ(outcome.Json().at("status"), "bad_input");
  EXPECT_TRUE(outcome.Json().at("volume_ml").is_null());
}

TEST_F(CommandLine, FailsIfItsOutputIsLost) {
  const Outcome outcome = Foodtrack("--version >/dev/full");
  EXPECT_EQ(outcome.exit_status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("standard output"));
}

}  // namespace
}  // namespace foodtrack
