#pragma once

#include <deque>
#include <filesystem>
#include <optional>

#include "foodtrack/frame.h"
#include "io/ffmpeg.h"
#include "io/video_decoder.h"

namespace foodtrack {

/// A video as frames: in RGB with square pixels, timed from the first, with a guessed camera. They
/// are as stored, not yet upright, since a recording's intrinsics and depth refer to that.
class VideoReader {
 public:
  explicit VideoReader(const std::filesystem::path& path,
                       HiddenFrames hidden_frames = HiddenFrames::kSkip);

  std::optional<Frame> Next();

  const Camera& camera() const { return camera_; }
  const VideoDecoder& decoder() const { return decoder_; }

 private:
  void DecodeAhead();
  double TimeOf(const AVFrame& picture);
  RgbImage ToRgb(AVFrame& picture);

  std::filesystem::path path_;
  VideoDecoder decoder_;
  std::deque<ffmpeg::Owned<AVFrame>> ahead_;
  ffmpeg::Owned<SwsContext> scaler_;
  Camera camera_;
  std::int64_t next_index_ = 0;
  std::optional<double> origin_s_;  ///< The timestamp that stands for time 0.
  double last_time_s_ = 0;
  double last_duration_s_ = 0;
};

}  // namespace foodtrack
