#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <filesystem>
#include <memory>
#include <string_view>

namespace foodtrack::ffmpeg {

struct Free {
  void operator()(AVFormatContext* format) const { avformat_close_input(&format); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(SwsContext* scaler) const { sws_free_context(&scaler); }
};

template <typename T>
using Owned = std::unique_ptr<T, Free>;

/// Takes what an FFmpeg allocator returned.
template <typename T>
Owned<T> Own(T* allocated) {
  if (allocated == nullptr) throw std::bad_alloc();
  return Owned<T>(allocated);
}

/// Throws "<path> <problem> (<FFmpeg's reason>)" if `status` is negative.
void Check(int status, const std::filesystem::path& path, std::string_view problem);

/// Stops FFmpeg's messages to standard error. It has only one such switch, for the whole process.
void Silence();

/// A decoder that refuses pictures too large to be real, before it takes memory for them.
Owned<AVCodecContext> NewDecoder(const AVCodec& codec);

}  // namespace foodtrack::ffmpeg
