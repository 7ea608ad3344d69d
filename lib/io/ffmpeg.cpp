#include "io/ffmpeg.h"

#include <array>
#include <mutex>

#include "core/fail.h"
#include "foodtrack/pixel_buffer.h"

namespace foodtrack::ffmpeg {

void Check(int status, const std::filesystem::path& path, std::string_view problem) {
  if (status >= 0) return;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
  av_strerror(status, reason.data(), reason.size());
  Fail(ErrorCode::kBadInput, "{} {} ({})", path.string(), problem, reason.data());
}

void Silence() {
  static std::once_flag once;
  std::call_once(once, av_log_set_level, AV_LOG_QUIET);
}

Owned<AVCodecContext> NewDecoder(const AVCodec& codec) {
  Owned<AVCodecContext> decoder = Own(avcodec_alloc_context3(&codec));
  decoder->max_pixels = kMaxPixels;
  return decoder;
}

}  // namespace foodtrack::ffmpeg
