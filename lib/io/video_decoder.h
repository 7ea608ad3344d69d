#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "io/ffmpeg.h"

namespace foodtrack {

/// An MP4 or MOV file may hide some of its frames from players.
enum class HiddenFrames { kSkip, kKeep };

/// Decodes the video stream of a local file, and throws where the file is damaged or cut short.
class VideoDecoder {
 public:
  VideoDecoder(std::filesystem::path path, HiddenFrames hidden_frames);

  /// The next picture, with its `time_base`, `duration` and `sample_aspect_ratio` set; null at the
  /// end.
  ffmpeg::Owned<AVFrame> Next();

  /// The number of frames, where the container lists them.
  std::optional<std::int64_t> ListedFrames() const;
  /// That number, or else an estimate from the duration.
  std::optional<std::int64_t> ExpectedFrames() const;

 private:
  void OpenContainer(HiddenFrames hidden_frames);
  void OpenStream();
  void CheckIndexFitsFile() const;
  void CheckReachedDuration() const;
  void FeedDecoder();
  void CheckIntact(int status) const;

  std::filesystem::path path_;
  ffmpeg::Owned<AVFormatContext> format_;
  AVStream* stream_ = nullptr;
  ffmpeg::Owned<AVCodecContext> decoder_;
  std::int64_t decoded_frames_ = 0;
  double read_until_s_ = 0;  ///< Over all streams, since the container's duration covers them all.
};

}  // namespace foodtrack
