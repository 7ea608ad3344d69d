#include <algorithm>
#include <csignal>

#include "command_line.h"
#include "support/ffmpeg.h"

namespace foodtrack {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(CommandLine, BatchResumesAfterAKill) {
  RunFfmpeg(folder_, "-f lavfi -i color=gray:size=320x240:rate=10:d=0.2 -c:v mpeg4 a.mp4");
  RunFfmpeg(folder_, "-f lavfi -i color=gray:size=320x240:rate=10:d=20 -c:v mpeg4 long.mp4");
  folder_.Write("bad.mp4", "not a video");
  folder_.Write("kill.sh", R"sh(
    (until grep -qs '^.3/3' err || ! kill -0 $$; do sleep 0.01; done; kill -KILL $$) &
    exec "$@")sh");
  const std::string batch = "batch a.mp4 bad.mp4 long.mp4 --out results.csv --length-mm 120";
  ASSERT_EQ(Foodtrack(batch, "sh kill.sh").exit_status, 128 + SIGKILL);
  const std::string before = folder_.Read("results.csv");
  EXPECT_EQ(std::ranges::count(before, '\n'), 3);

  std::filesystem::copy(folder_ / "a.mp4", folder_ / "long.mp4",
                        std::filesystem::copy_options::overwrite_existing);
  const Outcome outcome = Foodtrack(batch);
  EXPECT_EQ(outcome.exit_status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("0 measured, 3 without a volume (2 of all these from"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("a.mp4")));
  EXPECT_THAT(folder_.Read("results.csv"), testing::StartsWith(before + "./long.mp4,no_target,"));

  const Outcome other = Foodtrack("batch a.mp4 --out results.csv");
  EXPECT_EQ(other.exit_status, 2);
  EXPECT_THAT(other.err, HasSubstr("length_mm=120"));
}

}  // namespace
}  // namespace foodtrack
