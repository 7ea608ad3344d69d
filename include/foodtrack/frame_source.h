#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "foodtrack/export.h"
#include "foodtrack/frame.h"

namespace foodtrack {

/// A recording, read one frame at a time. Not thread-safe.
class FOODTRACK_EXPORT FrameSource {
 public:
  virtual ~FrameSource() = default;
  /// The next frame in time, upright, owning its pixels; nothing at the end. Throws on damage.
  virtual std::optional<Frame> Next() = 0;
  /// How many frames to expect, where the recording says so.
  virtual std::optional<std::int64_t> ExpectedFrames() const = 0;
};

/// Opens a video file or a Stray Scanner folder. Throws `ErrorCode::kBadInput`, naming the file and
/// the cause.
FOODTRACK_EXPORT std::unique_ptr<FrameSource> OpenRecording(const std::filesystem::path& path);

}  // namespace foodtrack
