#include <fmt/format.h>
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <opencv2/imgcodecs.hpp>

#include "core/mat.h"
#include "read_all.h"
#include "support/ffmpeg.h"
#include "support/refusal.h"

namespace foodtrack {
namespace {

class Video : public testing::Test {
 protected:
  /// An asymmetric, moving pattern at 10 frames a second. `output` is options and a file's name.
  void MakePattern(const std::string& output, int frames = 10) {
    RunFfmpeg(folder_, fmt::format("-f lavfi -i testsrc2=size=100x60:rate=10 -frames:v {} {}",
                                   frames, output));
  }

  /// Encodes one colour, in the way that these options of the scale filter say.
  cv::Scalar RoundTripOfOrange(const std::string& conversion) {
    RunFfmpeg(folder_, fmt::format("-f lavfi -i color=0xE07020:size=70x48,format=rgb24 -frames:v 2 "
                                   "-vf scale={} -c:v ffv1 orange.mkv",
                                   conversion));
    return cv::mean(AsMat(ReadAll(folder_ / "orange.mkv")[0].image));
  }

  void CutInHalf(const std::string& name) {
    std::filesystem::resize_file(folder_ / name, std::filesystem::file_size(folder_ / name) / 2);
  }

  auto Opening(const std::string& name) {
    return [path = folder_ / name] { OpenRecording(path); };
  }
  auto Reading(const std::string& name) {
    return [path = folder_ / name] { ReadAll(path); };
  }

  ScratchFolder folder_;
};

const cv::Scalar kOrange(0xE0, 0x70, 0x20);

TEST_F(Video, GivesEveryFrameWithAGuessedCamera) {
  for (const auto& [codec, name] : {std::pair("mpeg4 -bf 2", "a.mp4"),
                                    {"libopenh264", "a.mov"},
                                    {"libvpx", "a.webm"},
                                    {"mjpeg", "a.avi"},
                                    {"libopenh264", "a.ts"}}) {
    SCOPED_TRACE(name);
    MakePattern(fmt::format("-c:v {} {}", codec, name));
    const std::vector<Frame> frames = ReadAll(folder_ / name);
    ASSERT_EQ(frames.size(), 10);
    EXPECT_EQ(frames[0].time_s, 0);
    EXPECT_NEAR(frames[9].time_s, 0.9, 1e-3);
    EXPECT_EQ(frames[9].camera.width, 100);
    EXPECT_TRUE(frames[9].camera.focal_is_guess);
    EXPECT_EQ(OpenRecording(folder_ / name)->ExpectedFrames(), 10);
    EXPECT_GT(cv::norm(AsMat(frames[0].image), AsMat(frames[9].image)), 0) << "pixels are shared";
  }
}

TEST_F(Video, IsTurnedAndMirroredAsAPlayerShowsIt) {
  MakePattern("-c:v mpeg4 stored.mp4", 2);
  for (const int degrees : {0, 90, 180, 270}) {
    for (const char* mirror : {"", "-display_hflip"}) {
      SCOPED_TRACE(fmt::format("{} {}", degrees, mirror));
      RunFfmpeg(folder_, fmt::format("-display_rotation {} {} -i stored.mp4 -c copy tagged.mp4",
                                     degrees, mirror));
      RunFfmpeg(folder_, "-i tagged.mp4 -frames:v 1 shown.png");
      const cv::Mat shown = cv::imread(folder_ / "shown.png", cv::IMREAD_COLOR_RGB);
      const Frame frame = ReadAll(folder_ / "tagged.mp4")[0];
      ASSERT_EQ(frame.image.width(), degrees % 180 == 0 ? 100 : 60);
      EXPECT_LT(cv::norm(AsMat(frame.image), shown, cv::NORM_L1) / shown.total(), 10);
    }
  }
}

TEST_F(Video, FollowsItsColourMatrixAndRange) {
  for (const char* matrix : {"bt601", "bt709", "bt2020"}) {
    for (const char* range : {"tv", "pc"}) {
      const cv::Scalar colour = RoundTripOfOrange(
          fmt::format("out_color_matrix={}:out_range={},format=yuv420p", matrix, range));
      EXPECT_LE(cv::norm(colour - kOrange, cv::NORM_INF), 4) << matrix << range << colour;
    }
  }
}

TEST_F(Video, BringsHdrBackToOrdinaryColours) {
  const cv::Scalar colour = RoundTripOfOrange(
      "in_primaries=bt709:in_transfer=bt709:out_primaries=bt2020:out_transfer=arib-std-b67:"
      "out_color_matrix=bt2020,format=yuv420p10le");
  EXPECT_LE(cv::norm(colour - kOrange, cv::NORM_INF), 25) << colour;
}

TEST_F(Video, KeepsUnevenTimes) {
  MakePattern("-vf 'setpts=N*N' -fps_mode passthrough -c:v mpeg4 uneven.mp4", 5);
  const std::vector<Frame> frames = ReadAll(folder_ / "uneven.mp4");
  ASSERT_EQ(frames.size(), 5);
  for (int i = 0; i < 5; ++i) EXPECT_NEAR(frames[i].time_s, 0.1 * i * i, 1e-6);
}

TEST_F(Video, KeepsTimeRunningWithoutTimestampsAndAcrossAJoin) {
  MakePattern("-c:v libopenh264 bare.h264");
  MakePattern("-c:v libopenh264 part.ts");
  folder_.Write("joined.ts", folder_.Read("part.ts") + folder_.Read("part.ts"));
  for (const auto& [name, count] : {std::pair("bare.h264", 10), {"joined.ts", 20}}) {
    const std::vector<Frame> frames = ReadAll(folder_ / name);
    ASSERT_EQ(frames.size(), count);
    for (int i = 1; i < count; ++i)
      EXPECT_GT(frames[i].time_s, frames[i - 1].time_s + 0.01) << name;
  }
}

TEST_F(Video, MakesPixelsSquare) {
  MakePattern("-vf setsar=3/2 -c:v mpeg4 wide.mp4");
  EXPECT_EQ(ReadAll(folder_ / "wide.mp4")[0].image.width(), 150);
}

TEST_F(Video, MayEndBeforeItsSound) {
  RunFfmpeg(folder_,
            "-f lavfi -i testsrc2=size=100x60:rate=10:d=1 -f lavfi -i sine=d=4 -c:v mpeg4 -c:a "
            "flac a.mkv");
  EXPECT_EQ(ReadAll(folder_ / "a.mkv").size(), 10);
}

TEST_F(Video, TakesAnyFileName) {
  MakePattern("-c:v mpeg4 a.mp4");
  const auto path = folder_.Write("tcp:crème 100%d.txt", folder_.Read("a.mp4"));
  EXPECT_EQ(ReadAll(path).size(), 10);
}

TEST_F(Video, RefusesWhatIsNoVideoWithoutPrinting) {
  folder_.Write("empty.mp4", "");
  folder_.Write("page.mp4", "<html>Not found</html>");
  folder_.Write("notes.txt", std::string(5000, 'a'));
  RunFfmpeg(folder_, "-f lavfi -i sine=d=0.2 sound.mp4");
  MakePattern("photo.jpg", 1);
  testing::internal::CaptureStderr();
  EXPECT_THAT(Opening("absent.mp4"), IsRefusedWith("absent.mp4 does not exist"));
  EXPECT_THAT(Opening("empty.mp4"), IsRefusedWith("empty.mp4 is empty"));
  EXPECT_THAT(Opening("page.mp4"), IsRefusedWith("page.mp4 is not a video"));
  EXPECT_THAT(Opening("notes.txt"), IsRefusedWith("notes.txt"));
  EXPECT_THAT(Opening("sound.mp4"), IsRefusedWith("sound.mp4 holds no video"));
  EXPECT_THAT(Opening("photo.jpg"), IsRefusedWith("photo.jpg is a single picture"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(Video, RefusesAFileThatIsCutShort) {
  MakePattern("-c:v mpeg4 index-last.mp4", 50);
  MakePattern("-c:v mpeg4 -movflags +faststart index-first.mp4", 50);
  MakePattern("-c:v mpeg4 no-index.mkv", 50);
  for (const char* name : {"index-last.mp4", "index-first.mp4", "no-index.mkv"}) CutInHalf(name);
  EXPECT_THAT(Opening("index-last.mp4"), IsRefusedWith("cut short"));
  EXPECT_THAT(Opening("index-first.mp4"), IsRefusedWith("cut short"));
  EXPECT_THAT(Reading("no-index.mkv"), IsRefusedWith("cut short"));
}

TEST_F(Video, RefusesDamageInTheMiddle) {
  MakePattern("-c:v libopenh264 a.mp4", 50);
  std::string bytes = folder_.Read("a.mp4");
  bytes.replace(bytes.size() / 2, 2000, 2000, '\x55');
  folder_.Write("a.mp4", bytes);
  EXPECT_THAT(Reading("a.mp4"), IsRefusedWith("a.mp4 is damaged near frame"));
}

TEST_F(Video, NeverFollowsAPlaylistToTheNetwork) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof address;
  ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), length), 0);
  ASSERT_EQ(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &length), 0);
  ASSERT_EQ(listen(listener, 1), 0);
  const std::string url = fmt::format("http://127.0.0.1:{}/a.ts", ntohs(address.sin_port));
  folder_.Write(
      "list.m3u8",
      fmt::format("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n", url));

  EXPECT_THAT(Opening("list.m3u8"), IsRefusedWith("list.m3u8"));
  EXPECT_THAT([&] { OpenRecording(url); }, IsRefusedWith("does not exist"));
  EXPECT_EQ(accept(listener, nullptr, nullptr), -1);
  close(listener);
}

}  // namespace
}  // namespace foodtrack
