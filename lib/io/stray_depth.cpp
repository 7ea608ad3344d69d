#include "io/stray_depth.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

#include "core/fail.h"
#include "core/mat.h"
#include "io/grey_png.h"

namespace foodtrack {
namespace {

namespace fs = std::filesystem;

fs::path FileOf(const fs::path& folder, std::int64_t frame) {
  return folder / fmt::format("{:06}.png", frame);
}

void CheckIsMillimetres(const cv::Mat_<std::uint16_t>& depth_mm, const fs::path& path) {
  std::vector<std::uint16_t> known;
  std::ranges::copy_if(depth_mm, std::back_inserter(known), [](int mm) { return mm > 0; });
  const auto median = known.begin() + std::ssize(known) / 2;
  std::ranges::nth_element(known, median);
  if (*median < 50 || *median > 20000) {
    Fail(ErrorCode::kBadInput, "{} has a median of {}, but depth is in millimetres, 50 to 20000",
         path.string(), *median);
  }
}

void CheckSameView(const cv::Mat& depth, const Camera& camera, const fs::path& path) {
  const double stretch = depth.size().aspectRatio() * camera.height / camera.width;
  if (std::abs(stretch - 1) > 0.02) {
    Fail(ErrorCode::kBadInput, "{} is {}x{}, but should have the shape of the {}x{} video",
         path.string(), depth.cols, depth.rows, camera.width, camera.height);
  }
}

FloatImage ToMeters(const cv::Mat& depth_mm) {
  cv::Mat depth_m;
  depth_mm.convertTo(depth_m, CV_32F, 1e-3);
  depth_m.setTo(std::numeric_limits<float>::quiet_NaN(), depth_mm == 0);
  return AsImage<FloatImage>(depth_m);
}

FloatImage ReadConfidence(const fs::path& path, cv::Size depth_size) {
  const cv::Mat levels = ReadGreyPng(path, 8);
  if (levels.size() != depth_size) {
    Fail(ErrorCode::kBadInput, "{} is {}x{} but its depth map is {}x{}", path.string(), levels.cols,
         levels.rows, depth_size.width, depth_size.height);
  }
  if (const double highest = cv::norm(levels, cv::NORM_INF); highest > 2) {
    Fail(ErrorCode::kBadInput, "{} holds {}, but confidence is 0, 1 or 2", path.string(), highest);
  }
  cv::Mat confidence;
  levels.convertTo(confidence, CV_32F, 0.5);
  return AsImage<FloatImage>(confidence);
}

}  // namespace

StrayDepth::StrayDepth(fs::path recording) : recording_(std::move(recording)) {
  if (const fs::path old = recording_ / "depth/000000.npy"; fs::exists(old) && !Has(0)) {
    Fail(ErrorCode::kBadInput,
         "{} is from Stray Scanner before version 1.3; convert the depth files to 16-bit PNG",
         old.string());
  }
}

bool StrayDepth::Has(std::int64_t frame) const {
  std::error_code error;
  return fs::exists(FileOf(recording_ / "depth", frame), error);
}

std::optional<DepthMap> StrayDepth::Read(std::int64_t frame, const Camera& camera) {
  if (!Has(frame)) return std::nullopt;
  const fs::path path = FileOf(recording_ / "depth", frame);
  const cv::Mat depth_mm = ReadGreyPng(path, 16);
  CheckSameView(depth_mm, camera, path);
  if (!cv::hasNonZero(depth_mm)) return std::nullopt;
  if (!std::exchange(unit_checked_, true)) CheckIsMillimetres(depth_mm, path);

  DepthMap map{.camera = camera.Resized(depth_mm.cols, depth_mm.rows), .depth = ToMeters(depth_mm)};
  std::error_code error;
  if (const fs::path levels = FileOf(recording_ / "confidence", frame); fs::exists(levels, error)) {
    map.confidence = ReadConfidence(levels, depth_mm.size());
  }
  return map;
}

}  // namespace foodtrack
