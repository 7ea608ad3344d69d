#include "io/video_reader.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/fail.h"

namespace foodtrack {
namespace {

Orientation OrientationOf(const AVFrame& picture) {
  const AVFrameSideData* data = av_frame_get_side_data(&picture, AV_FRAME_DATA_DISPLAYMATRIX);
  if (data == nullptr || data->size < 9 * sizeof(std::int32_t)) return {};
  // The stored pixel (p, q) is shown at (a p + c q, b p + d q).
  const auto* matrix = reinterpret_cast<const std::int32_t*>(data->data);
  const double a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
  const bool mirrored = a * d < b * c;
  const double angle_rad = std::atan2(b, mirrored ? -a : a);
  return {static_cast<int>(std::lround(angle_rad / (std::numbers::pi / 2))), mirrored};
}

/// The picture's width once its pixels are square.
int ShownWidth(const AVFrame& picture) {
  if (picture.sample_aspect_ratio.num <= 0) return picture.width;
  const double stretch = std::clamp(av_q2d(picture.sample_aspect_ratio), 0.25, 4.0);
  return std::max(1, static_cast<int>(std::lround(picture.width * stretch)));
}

bool IsHdr(const AVFrame& picture) {
  return picture.color_trc == AVCOL_TRC_ARIB_STD_B67 || picture.color_trc == AVCOL_TRC_SMPTE2084;
}

}  // namespace

VideoReader::VideoReader(const std::filesystem::path& path, HiddenFrames hidden_frames)
    : path_(path), decoder_(path, hidden_frames), scaler_(ffmpeg::Own(sws_alloc_context())) {
  DecodeAhead();
  if (ahead_.empty()) {
    Fail(ErrorCode::kBadInput, "{} has no frame that can be decoded", path_.string());
  }
  DecodeAhead();
  if (ahead_.size() == 1) {
    Fail(ErrorCode::kBadInput, "{} is a single picture, but measuring takes a video",
         path_.string());
  }
  camera_ = Camera::Guess(ShownWidth(*ahead_.front()), ahead_.front()->height);
}

void VideoReader::DecodeAhead() {
  if (auto picture = decoder_.Next()) ahead_.push_back(std::move(picture));
}

std::optional<Frame> VideoReader::Next() {
  if (ahead_.empty()) DecodeAhead();
  if (ahead_.empty()) return std::nullopt;
  const auto picture = std::move(ahead_.front());
  ahead_.pop_front();
  Frame frame{.index = next_index_,
              .time_s = TimeOf(*picture),
              .orientation = OrientationOf(*picture),
              .camera = camera_,
              .image = ToRgb(*picture)};
  ++next_index_;
  return frame;
}

double VideoReader::TimeOf(const AVFrame& picture) {
  const double tick_s = av_q2d(picture.time_base);
  // A bare stream has no timestamps, and in joined clips they start again. Time then runs on by
  // the frames' durations.
  double time_s = last_time_s_ + last_duration_s_;
  if (picture.best_effort_timestamp != AV_NOPTS_VALUE) {
    const double stamp_s = picture.best_effort_timestamp * tick_s;
    if (origin_s_ && stamp_s - *origin_s_ > last_time_s_) {
      time_s = stamp_s - *origin_s_;
    } else {
      origin_s_ = stamp_s - time_s;
    }
  }
  last_time_s_ = time_s;
  last_duration_s_ = std::max<std::int64_t>(picture.duration, 1) * tick_s;
  return time_s;
}

RgbImage VideoReader::ToRgb(AVFrame& picture) {
  // Recordings of calls change their resolution as they go, which scaling undoes.
  const double stretch = static_cast<double>(ShownWidth(picture)) * camera_.height /
                         (static_cast<double>(picture.height) * camera_.width);
  if (std::abs(stretch - 1) > 0.01) {
    Fail(ErrorCode::kBadInput, "{} changes its shape from {}x{} to {}x{} at frame {}",
         path_.string(), camera_.width, camera_.height, ShownWidth(picture), picture.height,
         next_index_);
  }
  picture.flags &= ~AV_FRAME_FLAG_INTERLACED;  // The scaler refuses to join two fields.

  // The scaler takes the matrix and range from the picture. Converting the curve and the primaries
  // too is many times slower, and only HDR is far enough from sRGB to need it.
  const std::shared_ptr<AVFrame> rgb = ffmpeg::Own(av_frame_alloc());
  rgb->format = AV_PIX_FMT_RGB24;
  rgb->width = camera_.width;
  rgb->height = camera_.height;
  rgb->color_primaries = IsHdr(picture) ? AVCOL_PRI_BT709 : picture.color_primaries;
  rgb->color_trc = IsHdr(picture) ? AVCOL_TRC_IEC61966_2_1 : picture.color_trc;
  ffmpeg::Check(av_frame_get_buffer(rgb.get(), 0), path_, "has too large a picture");
  ffmpeg::Check(sws_scale_frame(scaler_.get(), rgb.get(), &picture), path_,
                "has colours that cannot be converted to RGB");
  return {{rgb, rgb->data[0]}, rgb->width, rgb->height, rgb->linesize[0]};
}

}  // namespace foodtrack
