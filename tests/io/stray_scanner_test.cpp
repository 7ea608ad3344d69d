#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <opencv2/imgcodecs.hpp>

#include "read_all.h"
#include "support/ffmpeg.h"
#include "support/refusal.h"
#include "support/sample.h"

namespace foodtrack {
namespace {

namespace fs = std::filesystem;

constexpr int kFrames = 4;
constexpr std::string_view kHeader = "timestamp, frame, x, y, z, qx, qy, qz, qw";

/// A 128x96 recording in which frame i has a grey of 50 i, a depth of 300 + i mm and x = i.
class StrayScanner : public testing::Test {
 protected:
  void SetUp() override {
    MakeVideo("");
    folder_.Write("camera_matrix.csv", "100.0, 0.0, 63.5\n0.0, 101.0, 47.5\n0.0, 0.0, 1.0");
    WriteOdometry(kHeader, "{1}, {0:06}, {0}, 0, 0, 0, 0, 0.6, 0.8");
    for (int i = 0; i < kFrames; ++i) {
      cv::Mat_<std::uint16_t> depth_mm(24, 32, 300 + i);
      depth_mm(0, 0) = 0;
      WritePng("depth", i, depth_mm);
      cv::Mat_<std::uint8_t> levels(24, 32, 2);
      levels(0, 0) = 0;
      levels(0, 1) = 1;
      WritePng("confidence", i, levels);
    }
  }

  void MakeVideo(const std::string& options) {
    RunFfmpeg(folder_,
              fmt::format("-f lavfi -i 'color=size=128x96:rate=10:d=0.4,format=gray,geq=lum=50*N' "
                          "{} -c:v libopenh264 rgb.mp4",
                          options));
  }

  /// In `row`, {0} is the frame's number and {1} its time.
  void WriteOdometry(std::string_view header, std::string_view row, int rows = kFrames) {
    std::string text = fmt::format("{}\n", header);
    for (int i = 0; i < rows; ++i) text += fmt::format(fmt::runtime(row), i, 500 + 0.25 * i) + "\n";
    folder_.Write("odometry.csv", text);
  }

  void WritePng(const std::string& kind, int frame, const cv::Mat& pixels) {
    fs::create_directories(folder_ / kind);
    cv::imwrite(folder_ / fmt::format("{}/{:06}.png", kind, frame), pixels);
  }

  void ExpectPaired(std::size_t count) {
    const std::vector<Frame> frames = Read();
    ASSERT_EQ(frames.size(), count);
    for (const Frame& frame : frames) {
      const double number = std::round(frame.image.at(60, 40) / 50.0);
      EXPECT_NEAR(frame.depth.value().depth.at(5, 5), 0.3 + 0.001 * number, 1e-6);
      if (frame.world_from_cam) {
        EXPECT_EQ(frame.world_from_cam->translation().x(), number);
      }
    }
    EXPECT_EQ(frames[0].time_s, 0);
  }

  std::vector<Frame> Read() { return ReadAll(folder_.path()); }
  auto Opening() {
    return [this] { OpenRecording(folder_.path()); };
  }

  ScratchFolder folder_;
};

TEST_F(StrayScanner, GivesDepthInMetresWithItsOwnCamera) {
  const DepthMap map = Read()[2].depth.value();
  EXPECT_FLOAT_EQ(map.depth.at(1, 0), 0.302F);
  EXPECT_TRUE(std::isnan(map.depth.at(0, 0)));
  EXPECT_THAT(std::vector(map.confidence.row(0), map.confidence.row(0) + 3),
              testing::ElementsAre(0, 0.5, 1));
  EXPECT_EQ(map.camera.focal_px, Eigen::Vector2d(25, 25.25));
  EXPECT_EQ(map.camera.centre_px, Eigen::Vector2d(15.5, 11.5));
}

TEST_F(StrayScanner, TakesTimeAndPoseFromOdometry) {
  const Frame frame = Read()[2];
  EXPECT_EQ(frame.time_s, 0.5);
  EXPECT_FALSE(frame.camera.focal_is_guess);
  EXPECT_TRUE((frame.world_from_cam.value() * Eigen::Vector3d::UnitX())
                  .isApprox(Eigen::Vector3d(2.28, 0.96, 0)));
  ExpectPaired(kFrames);
}

TEST_F(StrayScanner, ReadsTheOldestHeader) {
  WriteOdometry("x, y, z, qx, qy, qz, qw", "{0}, 0, 0, 0, 0, 0, 1");
  ExpectPaired(kFrames);
  EXPECT_NEAR(Read()[2].time_s, 0.2, 1e-6);
}

TEST_F(StrayScanner, PrefersIntrinsicsOfEachFrameAndTakesNanAsNoPose) {
  WriteOdometry(
      fmt::format("{}, fx, fy, cx, cy, distortion_center_x, distortion_center_y", kHeader),
      "{1}, {0:06}, nan, nan, nan, nan, nan, nan, nan, 11{0}, 11{0}, 6{0}, 48, , ");
  const Frame frame = Read()[2];
  EXPECT_EQ(frame.camera.focal_px.x(), 112);
  EXPECT_EQ(frame.camera.centre_px.x(), 62);
  EXPECT_EQ(frame.depth.value().camera.focal_px.x(), 28);
  EXPECT_FALSE(frame.world_from_cam);
}

TEST_F(StrayScanner, RecoversAFirstFrameThatPlayersHide) {
  MakeVideo("-output_ts_offset -0.1");
  ASSERT_EQ(ReadAll(folder_ / "rgb.mp4").size(), kFrames - 1);
  ExpectPaired(kFrames);
}

TEST_F(StrayScanner, PairsAVideoThatLostItsFirstFrame) {
  MakeVideo("-ss 0.1");
  ExpectPaired(kFrames - 1);
  fs::remove(folder_ / "odometry.csv");
  ExpectPaired(kFrames - 1);
}

TEST_F(StrayScanner, GoesOnPastMissingAndBlankDepth) {
  fs::remove(folder_ / "depth/000000.png");
  WritePng("depth", 1, cv::Mat::zeros(24, 32, CV_16U));
  fs::remove(folder_ / "confidence/000002.png");
  const std::vector<Frame> frames = Read();
  EXPECT_FALSE(frames[0].depth);
  EXPECT_FALSE(frames[1].depth);
  EXPECT_TRUE(frames[2].depth.value().confidence.empty());
  EXPECT_FLOAT_EQ(frames[3].depth.value().depth.at(5, 5), 0.303F);
}

TEST_F(StrayScanner, NeedsOnlyTheVideo) {
  for (const char* name : {"depth", "confidence", "odometry.csv"}) fs::remove_all(folder_ / name);
  EXPECT_EQ(Read()[3].camera.focal_px, Eigen::Vector2d(100, 101));
  fs::remove(folder_ / "camera_matrix.csv");
  EXPECT_TRUE(Read()[3].camera.focal_is_guess);
  fs::remove(folder_ / "rgb.mp4");
  EXPECT_THAT(Opening(), IsRefusedWith("has no rgb.mp4"));
}

TEST_F(StrayScanner, TurnsDepthAndIntrinsicsWithATaggedVideo) {
  fs::rename(folder_ / "rgb.mp4", folder_ / "stored.mp4");
  RunFfmpeg(folder_, "-display_rotation -90 -i stored.mp4 -c copy rgb.mp4");
  const Frame frame = Read()[0];
  EXPECT_EQ(frame.camera.focal_px, Eigen::Vector2d(101, 100));
  EXPECT_TRUE(std::isnan(frame.depth.value().depth.at(23, 0)));
}

TEST_F(StrayScanner, ReadsTablesAsSpreadsheetsSaveThem) {
  folder_.Write("camera_matrix.csv",
                "\xEF\xBB\xBF\"1.1E+02\",0,63.5\r\n\r\n0,110,47.5,\r\n0,0,1\r\n,,\r\n");
  WriteOdometry("\xEF\xBB\xBFQW,X,Y,Z,QX,QY,QZ,Frame,Timestamp\r", "1,{0},0,0,0,0,0,{0},{1}\r\n\r");
  ExpectPaired(kFrames);
  EXPECT_EQ(Read()[0].camera.focal_px.x(), 110);
}

TEST_F(StrayScanner, RefusesImplausibleIntrinsics) {
  for (const auto& [matrix, cause] :
       {std::pair("1,0,0\n0,1,0\n0,0,1", "the focal length is 1,"),
        {"100,0,0\n0,100,0\n64,48,1", "transposed"},
        {"200,0,128\n0,200,96\n0,0,1", "was the video resized"},
        {"100,0,64\n0,50,48\n0,0,1", "nearly equal"},
        {"100,5;0;64\n0;100,5;48\n0;0;1", "line 1: expected fields separated by commas"},
        {"100,0,64\n\n0,1OO,48\n0,0,1", "line 3: expected a number in field 2"},
        {"100,0,64\n0,100,48", "has 2 rows"}}) {
    folder_.Write("camera_matrix.csv", matrix);
    EXPECT_THAT(Opening(), IsRefusedWith(cause));
  }
}

TEST_F(StrayScanner, RefusesOdometryThatDoesNotFit) {
  WriteOdometry(kHeader, "{1}, {0}, 0, 0, 0, 0, 0, 0, 1", 9);
  EXPECT_THAT(Opening(), IsRefusedWith("rgb.mp4 has 4 frames but odometry.csv has 9 rows"));
  WriteOdometry(kHeader, "-{1}, {0}, 0, 0, 0, 0, 0, 0, 1");
  EXPECT_THAT(Opening(), IsRefusedWith("time must increase"));
  WriteOdometry(kHeader, "{1}, {0}, 0, 0, 0, 0, 0, 0, 0");
  EXPECT_THAT(Opening(), IsRefusedWith("the quaternion has length 0"));
  WriteOdometry(kHeader, "{1}, {0}, 0");
  EXPECT_THAT(Opening(), IsRefusedWith("line 2: the header has 9 fields, but this row has 3"));
  WriteOdometry("timestamp, frame", "{1}, {0}");
  EXPECT_THAT(Opening(), IsRefusedWith("a column named 'x'"));
}

TEST_F(StrayScanner, RefusesImplausibleDepthWithoutPrinting) {
  testing::internal::CaptureStderr();
  WritePng("confidence", 0, cv::Mat_<std::uint8_t>(24, 32, 255));
  EXPECT_THAT(Opening(), IsRefusedWith("confidence is 0, 1 or 2"));
  WritePng("confidence", 0, cv::Mat_<std::uint8_t>(12, 16, 2));
  EXPECT_THAT(Opening(), IsRefusedWith("is 16x12 but its depth map is 32x24"));
  folder_.Write("depth/000000.png", folder_.Read("depth/000000.png").substr(0, 60));
  EXPECT_THAT(Opening(), IsRefusedWith("000000.png is not a whole PNG file"));
  WritePng("depth", 0, cv::Mat_<std::uint8_t>(24, 32, 100));
  EXPECT_THAT(Opening(), IsRefusedWith("should be 16-bit grey, but is 8-bit"));
  WritePng("depth", 0, cv::Mat_<std::uint16_t>(24, 32, 1));
  EXPECT_THAT(Opening(), IsRefusedWith("depth is in millimetres"));
  WritePng("depth", 0, cv::Mat_<std::uint16_t>(32, 24, 300));
  EXPECT_THAT(Opening(), IsRefusedWith("should have the shape of the 128x96 video"));
  fs::rename(folder_ / "depth/000000.png", folder_ / "depth/000000.npy");
  EXPECT_THAT(Opening(), IsRefusedWith("before version 1.3"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Sample, OpensWithDepthAndPoses) {
  const auto source = OpenRecording(SampleFolder());
  EXPECT_EQ(source->ExpectedFrames(), 226);
  const Frame frame = source->Next().value();
  EXPECT_EQ(frame.camera.focal_px.x(), 945.81);
  EXPECT_EQ(frame.depth.value().depth.width(), 256);
  EXPECT_TRUE(frame.world_from_cam);
}

}  // namespace
}  // namespace foodtrack
