#include "io/video_decoder.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core/utility.hpp>
#include <utility>

#include "core/fail.h"

namespace foodtrack {
namespace {

/// FFmpeg also presents an audio file's cover, and text files, as video streams.
bool IsFootage(const AVStream& stream) {
  constexpr std::array kTextArt = {AV_CODEC_ID_ANSI, AV_CODEC_ID_BINTEXT, AV_CODEC_ID_XBIN,
                                   AV_CODEC_ID_IDF};
  return (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 &&
         std::ranges::count(kTextArt, stream.codecpar->codec_id) == 0;
}

}  // namespace

VideoDecoder::VideoDecoder(std::filesystem::path path, HiddenFrames hidden_frames)
    : path_(std::move(path)) {
  ffmpeg::Silence();
  OpenContainer(hidden_frames);
  OpenStream();
  CheckIndexFitsFile();
}

void VideoDecoder::OpenContainer(HiddenFrames hidden_frames) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path_, error)) {
    Fail(ErrorCode::kBadInput, "{} is not a file", path_.string());
  }
  if (std::filesystem::is_empty(path_, error)) {
    Fail(ErrorCode::kBadInput, "{} is empty", path_.string());
  }
  AVDictionary* options = nullptr;
  // The list also binds whatever a playlist names. The prefix keeps a name with a colon a name.
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  const std::string url = "file:" + path_.string();
  av_dict_set_int(&options, "ignore_editlist", hidden_frames == HiddenFrames::kKeep ? 1 : 0, 0);
  AVFormatContext* format = nullptr;
  const int status = avformat_open_input(&format, url.c_str(), nullptr, &options);
  av_dict_free(&options);
  ffmpeg::Check(status, path_,
                status == AVERROR(EACCES) ? "cannot be read" : "is not a video, or is cut short");
  format_.reset(format);
  ffmpeg::Check(avformat_find_stream_info(format, nullptr), path_, "is damaged");
}

void VideoDecoder::OpenStream() {
  const int index = av_find_best_stream(format_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  if (index < 0 || !IsFootage(*format_->streams[index])) {
    Fail(ErrorCode::kBadInput, "{} holds no video", path_.string());
  }
  stream_ = format_->streams[index];
  const AVCodecParameters& parameters = *stream_->codecpar;
  const AVCodec* codec = avcodec_find_decoder(parameters.codec_id);
  if (codec == nullptr) {
    Fail(ErrorCode::kBadInput, "{} uses the codec '{}', which FFmpeg cannot decode", path_.string(),
         avcodec_get_name(parameters.codec_id));
  }
  decoder_ = ffmpeg::NewDecoder(*codec);
  if (std::int64_t{parameters.width} * parameters.height > decoder_->max_pixels) {
    Fail(ErrorCode::kBadInput, "{} is {}x{}, over the limit of {} pixels", path_.string(),
         parameters.width, parameters.height, decoder_->max_pixels);
  }
  ffmpeg::Check(avcodec_parameters_to_context(decoder_.get(), &parameters), path_, "is damaged");
  decoder_->pkt_timebase = stream_->time_base;
  // OpenCV holds the library's thread count. Each further thread keeps frames of its own.
  decoder_->thread_count = std::clamp(cv::getNumThreads(), 1, 4);
  ffmpeg::Check(avcodec_open2(decoder_.get(), codec, nullptr), path_, "cannot be decoded");
}

// Where the index comes first, this finds a file that is cut short before any work is spent on it.
void VideoDecoder::CheckIndexFitsFile() const {
  const int entries = avformat_index_get_entries_count(stream_);
  if (entries == 0) return;
  const AVIndexEntry& last = *avformat_index_get_entry(stream_, entries - 1);
  const std::int64_t size = avio_size(format_->pb);
  if (size > 0 && last.pos > size - last.size) {
    Fail(ErrorCode::kBadInput, "{} is cut short: it has {} bytes, but its last frame starts at {}",
         path_.string(), size, last.pos);
  }
}

void VideoDecoder::CheckReachedDuration() const {
  if (format_->duration_estimation_method != AVFMT_DURATION_FROM_STREAM) return;
  // Some containers do not say how long the last frame lasts.
  constexpr double kSlackSeconds = 1;
  const double duration_s = static_cast<double>(format_->duration) / AV_TIME_BASE;
  if (read_until_s_ < duration_s - kSlackSeconds) {
    Fail(ErrorCode::kBadInput, "{} is cut short: it ends after {:.1f} of {:.1f} seconds",
         path_.string(), read_until_s_, duration_s);
  }
}

void VideoDecoder::CheckIntact(int status) const {
  if (status >= 0) return;
  ffmpeg::Check(status, path_, fmt::format("is damaged near frame {}", decoded_frames_));
}

void VideoDecoder::FeedDecoder() {
  const auto packet = ffmpeg::Own(av_packet_alloc());
  do {
    av_packet_unref(packet.get());
    const int status = av_read_frame(format_.get(), packet.get());
    if (status == AVERROR_EOF) {
      CheckReachedDuration();
      CheckIntact(avcodec_send_packet(decoder_.get(), nullptr));
      return;
    }
    CheckIntact(status);
    const std::int64_t start = std::max(packet->pts, packet->dts);  // Either may be unknown.
    const double tick_s = av_q2d(format_->streams[packet->stream_index]->time_base);
    read_until_s_ =
        std::max(read_until_s_, (static_cast<double>(start) + packet->duration) * tick_s);
    // An empty packet would tell the decoder that the stream has ended.
  } while (packet->stream_index != stream_->index || packet->size == 0);

  const int status = avcodec_send_packet(decoder_.get(), packet.get());
  // A stream that was cut from a longer one may start with packets that depend on lost ones.
  if (decoded_frames_ > 0 || status != AVERROR_INVALIDDATA) CheckIntact(status);
}

ffmpeg::Owned<AVFrame> VideoDecoder::Next() {
  auto picture = ffmpeg::Own(av_frame_alloc());
  int status = 0;
  while ((status = avcodec_receive_frame(decoder_.get(), picture.get())) == AVERROR(EAGAIN)) {
    FeedDecoder();
  }
  if (status == AVERROR_EOF) return nullptr;
  // A decoder paints over damage, and its guess would be measured as if it had been seen.
  CheckIntact(picture->decode_error_flags != 0 ? AVERROR_INVALIDDATA : status);
  ++decoded_frames_;

  picture->time_base = stream_->time_base;
  picture->sample_aspect_ratio =
      av_guess_sample_aspect_ratio(format_.get(), stream_, picture.get());
  const AVRational rate = av_guess_frame_rate(format_.get(), stream_, picture.get());
  if (picture->duration <= 0 && rate.num > 0) {
    picture->duration = av_rescale_q(1, av_inv_q(rate), stream_->time_base);
  }
  return picture;
}

std::optional<std::int64_t> VideoDecoder::ListedFrames() const {
  if (stream_->nb_frames <= 0) return std::nullopt;
  return stream_->nb_frames;
}

std::optional<std::int64_t> VideoDecoder::ExpectedFrames() const {
  if (const auto listed = ListedFrames()) return listed;
  if (format_->duration <= 0 || stream_->avg_frame_rate.num <= 0) return std::nullopt;
  return std::llround(av_q2d(stream_->avg_frame_rate) * format_->duration / AV_TIME_BASE);
}

}  // namespace foodtrack
