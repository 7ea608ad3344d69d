#include "foodtrack/frame_source.h"

#include "core/fail.h"
#include "io/stray_scanner.h"
#include "io/video_reader.h"

namespace foodtrack {
namespace {

class VideoSource final : public FrameSource {
 public:
  explicit VideoSource(const std::filesystem::path& path) : video_(path) {}

  std::optional<Frame> Next() override {
    const std::optional<Frame> frame = video_.Next();
    if (!frame) return std::nullopt;
    return Upright(*frame);
  }

  std::optional<std::int64_t> ExpectedFrames() const override {
    return video_.decoder().ExpectedFrames();
  }

 private:
  VideoReader video_;
};

}  // namespace

std::unique_ptr<FrameSource> OpenRecording(const std::filesystem::path& path) {
  try {
    if (!std::filesystem::exists(path)) {
      Fail(ErrorCode::kBadInput, "{} does not exist", path.string());
    }
    if (std::filesystem::is_directory(path)) return OpenStrayScanner(path);
    return std::make_unique<VideoSource>(path);
  } catch (const std::filesystem::filesystem_error& error) {
    Fail(ErrorCode::kBadInput, "{} cannot be read ({})", error.path1().string(),
         error.code().message());
  }
}

}  // namespace foodtrack
