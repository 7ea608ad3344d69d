#include "io/grey_png.h"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <span>

#include "core/fail.h"
#include "io/ffmpeg.h"
#include "io/read_file.h"

namespace foodtrack {
namespace {

// Through FFmpeg, because OpenCV's decoder prints to standard error when a file is damaged.
ffmpeg::Owned<AVFrame> DecodePng(const std::filesystem::path& path) {
  ffmpeg::Silence();
  const auto check = [&](int status) { ffmpeg::Check(status, path, "is not a whole PNG file"); };
  const std::string bytes = ReadSmallFile(path);
  const auto packet = ffmpeg::Own(av_packet_alloc());
  check(av_new_packet(packet.get(), static_cast<int>(bytes.size())));
  std::ranges::copy(bytes, packet->data);

  const AVCodec* codec = avcodec_find_decoder(AV_CODEC_ID_PNG);
  if (codec == nullptr) Fail(ErrorCode::kInternal, "FFmpeg was built without its PNG decoder");
  const auto decoder = ffmpeg::NewDecoder(*codec);
  decoder->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
  auto picture = ffmpeg::Own(av_frame_alloc());
  check(avcodec_open2(decoder.get(), codec, nullptr));
  check(avcodec_send_packet(decoder.get(), packet.get()));
  check(avcodec_receive_frame(decoder.get(), picture.get()));
  return picture;
}

}  // namespace

cv::Mat ReadGreyPng(const std::filesystem::path& path, int bits) {
  const auto picture = DecodePng(path);
  const auto format = static_cast<AVPixelFormat>(picture->format);
  if (format != (bits == 8 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_GRAY16BE)) {
    const AVPixFmtDescriptor& actual = *av_pix_fmt_desc_get(format);
    Fail(ErrorCode::kBadInput, "{} should be {}-bit grey, but is {}-bit {}", path.string(), bits,
         actual.comp[0].depth, actual.name);
  }
  cv::Mat grey = cv::Mat(picture->height, picture->width, bits == 8 ? CV_8U : CV_16U,
                         picture->data[0], picture->linesize[0])
                     .clone();
  if (bits == 16) {
    for (auto& value : std::span(grey.ptr<std::uint16_t>(), grey.total())) value = AV_RB16(&value);
  }
  return grey;
}

}  // namespace foodtrack
