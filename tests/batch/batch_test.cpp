#include "foodtrack/batch.h"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <regex>

#include "support/ffmpeg.h"
#include "support/refusal.h"
#include "support/scratch.h"

namespace foodtrack {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::vector<std::string> Lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string Replaced(const std::string& text, const char* pattern, const char* by) {
  return std::regex_replace(text, std::regex(pattern), by);
}

auto FailsWith(ErrorCode code, const std::string& words) {
  return testing::Throws<Error>(AllOf(testing::Property(&Error::code, code),
                                      testing::Property(&Error::what, HasSubstr(words))));
}

// With no segmenter every video ends as no_target, at once. The tests of the command and of the
// Python package have rows with volumes.
class Batch : public testing::Test {
 protected:
  void SetUp() override {
    RunFfmpeg(folder_, "-f lavfi -i color=gray:size=320x240:rate=10:d=0.2 -c:v mpeg4 a.mp4");
    fs::copy(folder_ / "a.mp4", folder_ / "crème, brûlée.mp4");
    folder_.Write("bad.mp4", "not a video");
    options_.on_log = [this](std::string_view line) {
      if (line.starts_with('[')) started_.emplace_back(line);
    };
  }

  BatchSummary Run(std::vector<fs::path> inputs = {"a.mp4", "bad.mp4", "crème, brûlée.mp4"}) {
    started_.clear();
    for (fs::path& input : inputs) input = folder_ / input;
    return MeasureBatch(pipeline_, inputs, folder_ / "out.csv", options_);
  }
  std::string Table() const { return folder_.Read("out.csv"); }

  ScratchFolder folder_;
  Pipeline pipeline_{{.pose_tracker = CreatePoseTracker(),
                      .reconstructor = CreateReconstructor(),
                      .scaler = CreateScaler()}};
  MeasureOptions options_;
  std::vector<std::string> started_;
};

TEST_F(Batch, GoesOnPastBadClipsAndTakesEachOnce) {
  const BatchSummary summary = Run({"bad.mp4", "absent", "a.mp4", "./a.mp4", "absent/", "out.csv"});
  EXPECT_EQ(summary.failed, 3);
  EXPECT_THAT(Lines(Table()),
              ElementsAre(StartsWith("\xEF\xBB\xBFinput,status,volume_ml,"),
                          StartsWith("./bad.mp4,bad_input,,"),
                          AllOf(StartsWith("./absent,bad_input,,"), HasSubstr("does not exist")),
                          StartsWith("./a.mp4,no_target,,")));
}

TEST_F(Batch, KeepsEveryNameAsTextAndApart) {
  const std::vector<fs::path> names = {"=1+1", "007",     "1e5",     "a\"b",
                                       "a\nb", "caf\351", "caf\350", "/dev/null/x"};
  Run(names);
  const std::vector<std::string> lines = Lines(Table());
  EXPECT_THAT(
      std::vector(lines.begin() + 1, lines.end()),
      ElementsAre(StartsWith("./=1+1,"), StartsWith("./007,"), StartsWith("./1e5,"),
                  StartsWith(R"("./a""b",)"), StartsWith(R"(./a\nb,)"), StartsWith(R"(./caf\xe9,)"),
                  StartsWith(R"(./caf\xe8,)"), StartsWith("/dev/null/x,")));
  EXPECT_EQ(Run(names).resumed, names.size());
}

TEST_F(Batch, WritesNoFormulaInAMessage) {
  const fs::path before = fs::current_path();
  fs::current_path(folder_.path());
  MeasureBatch(pipeline_, std::vector<fs::path>{"=A1"}, "out.csv");
  fs::current_path(before);
  EXPECT_THAT(Table(), HasSubstr(",'=A1 does not exist"));
}

TEST_F(Batch, ResumesFromAnyByte) {
  const std::vector<fs::path> inputs = {"bad.mp4", "crème, \"b\""};
  Run(inputs);
  const std::string whole = Table();
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    folder_.Write("out.csv", whole.substr(0, size));
    Run(inputs);
    ASSERT_EQ(Table(), whole) << "cut after " << size << " bytes";
  }
  EXPECT_THAT(started_, testing::IsEmpty());
}

TEST_F(Batch, LeavesNoRowForACancelledClip) {
  options_.on_progress = [](const Progress& progress) {
    return !progress.step.starts_with("[3/3] Following");
  };
  EXPECT_THAT([&] { Run(); }, FailsWith(ErrorCode::kCancelled, "cancelled"));
  options_.on_progress = nullptr;
  EXPECT_EQ(Run().resumed, 2);
  EXPECT_THAT(started_, ElementsAre("[3/3] ./crème, brûlée.mp4"));
}

TEST_F(Batch, ResumesATableThatASpreadsheetSaved) {
  Run({"bad.mp4", "crème, brûlée.mp4"});
  const std::string table = Table().substr(3);
  const std::vector<std::string> lines = Lines(table);
  for (const std::string& saved : {
           Replaced(table, "\n", "\r\n"),
           Replaced(table, "\n", "\r"),
           Replaced(table, ",1,x", ",1.00,x"),
           table.substr(0, table.size() - 1),
           lines[0] + "\n,,,\n" + lines[2] + '\n' + lines[1] + "\n\nMean,,12.5",
           Replaced(table, "(bad_input|no_target|input|x[0-9a-f]{8})([,\n])", "\"$1\"$2"),
           "note," + lines[0] + "\n\"two\nlines\"," + lines[1] + "\n," + lines[2] + '\n',
       }) {
    SCOPED_TRACE(saved);
    folder_.Write("out.csv", saved);
    Run();
    EXPECT_THAT(started_, ElementsAre("[1/3] ./a.mp4"));
    EXPECT_THAT(Table(), StartsWith(saved));
    EXPECT_EQ(Run().resumed, 3);
  }
}

TEST_F(Batch, NamesWhatIsWrongWithATableAndLeavesItAlone) {
  Run({"bad.mp4", "crème, brûlée.mp4"});
  const std::string table = Table();
  for (const auto& [saved, cause] : {std::pair(Replaced(table, ",", ";"), "semicolons"),
                                     {Replaced(table, ",", "\t"), "tabs"},
                                     {"\xFF\xFE" + table, "UTF-16"},
                                     {Replaced(table, "è", "\350"), "line 3: the row of"},
                                     {Replaced(table, "è", "?"), "accents"},
                                     {Replaced(table, "bad_input", "ok"), "line 2: the row of"},
                                     {Replaced(table, "\n./bad", "\n\"./bad"), "line 2"},
                                     {Replaced(table, ",1,x", ",2,x"), "format_version"},
                                     {Replaced(table, "volume_ml", "ml"), "no column 'volume_ml'"},
                                     {"name,weight\nAnn,61\n", "no column 'input'"}}) {
    SCOPED_TRACE(saved);
    folder_.Write("out.csv", saved);
    EXPECT_THAT([&] { Run(); }, IsRefusedWith(cause));
    EXPECT_EQ(Table(), saved);
  }
}

TEST_F(Batch, NeverMixesOptions) {
  options_.known.length_mm = 120;
  Run();
  options_.known.length_mm = 121;
  EXPECT_THAT([&] { Run(); }, IsRefusedWith("length_mm=120"));
  options_.known = {.length_mm = 120, .hand_profile = HandProfile{180, 0.02, 1}};
  EXPECT_THAT([&] { Run(); }, IsRefusedWith("hand_profile="));
}

TEST_F(Batch, RefusesOptionsThatNoClipCanUse) {
  options_.target.point_px.emplace(1, 1);
  EXPECT_THAT([&] { Run(); }, IsRefusedWith("needs a segmenter"));
  EXPECT_FALSE(fs::exists(folder_ / "out.csv"));
}

TEST_F(Batch, FollowsATableThatIsSavedOverWhileItRuns) {
  options_.on_log = [this](std::string_view line) {
    if (!line.starts_with("[2/3]")) return;
    fs::rename(folder_.Write("new.csv", Replaced(Table(), "\n", ",note\r\n")), folder_ / "out.csv");
  };
  Run();
  EXPECT_THAT(Lines(Table()), testing::SizeIs(4));
  EXPECT_EQ(Run().resumed, 3);
}

TEST_F(Batch, KeepsASecondBatchOut) {
  options_.on_log = [this](std::string_view) {
    EXPECT_THAT([&] { MeasureBatch(pipeline_, {}, folder_ / "out.csv"); },
                FailsWith(ErrorCode::kWriteFailed, "another batch"));
  };
  EXPECT_EQ(Run({"a.mp4"}).failed, 1);
}

TEST_F(Batch, LeavesWholeRowsWhenTheDiskIsFull) {
  Run({"a.mp4"});
  const std::string before = Table();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{before.size() + 20, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THAT([&] { Run(); }, FailsWith(ErrorCode::kWriteFailed, "out.csv"));
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(Table(), before);
}

}  // namespace
}  // namespace foodtrack
