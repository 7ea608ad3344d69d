#include "io/stray_scanner.h"

#include <vector>

#include "core/fail.h"
#include "io/stray_depth.h"
#include "io/stray_tables.h"
#include "io/video_reader.h"

namespace foodtrack {
namespace {

namespace fs = std::filesystem;

class StrayScannerSource final : public FrameSource {
 public:
  // The app stamps its first frame with a negative time, which hides it from players.
  explicit StrayScannerSource(const fs::path& folder)
      : folder_(folder),
        video_(folder / "rgb.mp4", HiddenFrames::kKeep),
        depth_(folder),
        camera_(video_.camera()) {
    if (const fs::path path = folder / "camera_matrix.csv"; fs::exists(path)) {
      camera_ = ReadCameraMatrix(path, camera_.width, camera_.height);
    }
    if (const fs::path path = folder / "odometry.csv"; fs::exists(path)) {
      odometry_ = ReadOdometry(path, camera_.width, camera_.height);
    }
    lost_frames_ = CountLostFrames();
    // Depth that cannot be used should be refused now, before any work is spent on the recording.
    depth_.Read(RowOf(0).frame, camera_);
  }

  std::optional<Frame> Next() override {
    std::optional<Frame> frame = video_.Next();
    if (!frame) return std::nullopt;
    const OdometryRow row = RowOf(frame->index);
    if (row.time_s) frame->time_s = *row.time_s - *RowOf(0).time_s;
    frame->camera = row.camera.value_or(camera_);
    frame->world_from_cam = row.world_from_cam;
    frame->depth = depth_.Read(row.frame, frame->camera);
    return Upright(*frame);
  }

  std::optional<std::int64_t> ExpectedFrames() const override {
    return video_.decoder().ExpectedFrames();
  }

 private:
  /// A copy of the video that went through an editor has lost the hidden first frame for good.
  int CountLostFrames() const {
    const auto frames = video_.decoder().ListedFrames();
    if (!frames) return 0;
    if (odometry_.empty()) return depth_.Has(*frames) && !depth_.Has(*frames + 1) ? 1 : 0;
    const std::int64_t lost = std::ssize(odometry_) - *frames;
    if (lost != 0 && lost != 1) RefuseCounts(*frames);
    return static_cast<int>(lost);
  }

  OdometryRow RowOf(std::int64_t video_frame) const {
    const std::int64_t row = video_frame + lost_frames_;
    if (odometry_.empty()) return {.frame = row};
    if (row >= std::ssize(odometry_)) RefuseCounts(video_frame + 1);
    return odometry_[row];
  }

  [[noreturn]] void RefuseCounts(std::int64_t frames) const {
    Fail(ErrorCode::kBadInput,
         "{}: rgb.mp4 has {} frames but odometry.csv has {} rows, so they cannot be paired",
         folder_.string(), frames, odometry_.size());
  }

  fs::path folder_;
  VideoReader video_;
  StrayDepth depth_;
  Camera camera_;
  std::vector<OdometryRow> odometry_;
  int lost_frames_ = 0;
};

}  // namespace

std::unique_ptr<FrameSource> OpenStrayScanner(const fs::path& folder) {
  if (!fs::exists(folder / "rgb.mp4")) {
    Fail(ErrorCode::kBadInput,
         "{} has no rgb.mp4; give a video file, or the folder of one Stray Scanner recording",
         folder.string());
  }
  return std::make_unique<StrayScannerSource>(folder);
}

}  // namespace foodtrack
