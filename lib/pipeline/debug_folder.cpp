#include "pipeline/debug_folder.h"

#include <cmath>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "core/fail.h"
#include "core/mat.h"
#include "core/write_file.h"
#include "view/pixels.h"
#include "view/surface.h"

namespace foodtrack {
namespace {

const cv::Scalar kGreen(0, 255, 0);
const cv::Scalar kBlue(255, 120, 0);
const cv::Scalar kRed(0, 0, 255);

cv::Mat Bgr(const Frame& frame) {
  cv::Mat picture;
  cv::cvtColor(AsMat(frame.image), picture, cv::COLOR_RGB2BGR);
  return picture;
}

void DrawEdge(cv::Mat& picture, const cv::Mat& region, const cv::Scalar& color) {
  picture.setTo(color, region - Eroded(region, 1));
}

void Save(const std::filesystem::path& folder, const Frame& frame, const cv::Mat& picture) {
  std::vector<std::uint8_t> bytes;
  cv::imencode(".jpg", picture, bytes);
  WriteFile(folder / fmt::format("{:06}.jpg", frame.index),
            {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

// Blends the surface, lit from the camera, over the picture.
void Shade(cv::Mat& picture, const cv::Mat& depth, const Camera& camera) {
  const auto point = [&](int x, int y) -> Eigen::Vector3d {
    return camera.Unproject({x, y}) * depth.at<float>(y, x);
  };
  for (int y = 0; y + 1 < depth.rows; ++y) {
    for (int x = 0; x + 1 < depth.cols; ++x) {
      const Eigen::Vector3d at = point(x, y);
      const double light =
          (point(x + 1, y) - at).cross(point(x, y + 1) - at).normalized().dot(at.normalized());
      if (!std::isfinite(light)) continue;
      auto& pixel = picture.at<cv::Vec3b>(y, x);
      pixel = 0.25 * pixel + cv::Vec3b::all(cv::saturate_cast<std::uint8_t>(190 * light));
    }
  }
}

}  // namespace

DebugFolder::DebugFolder(std::optional<std::filesystem::path> folder) : folder_(std::move(folder)) {
  if (!folder_) return;
  for (const char* part : {"masks", "tracks", "mesh"}) {
    std::error_code error;
    std::filesystem::create_directories(*folder_ / part, error);
    if (error) {
      Fail(ErrorCode::kWriteFailed, "cannot create {}: {}", (*folder_ / part).string(),
           error.message());
    }
  }
}

void DebugFolder::SaveMask(const Frame& crop) const {
  if (!folder_ || !crop.mask || crop.mask->is_interpolated) return;
  cv::Mat picture = Bgr(crop);
  DrawEdge(picture, Pixels(crop, kHand), kBlue);
  DrawEdge(picture, Pixels(crop, kFood), kGreen);
  for (const Hand& hand : crop.hands.value_or(std::vector<Hand>())) {
    for (const Eigen::Vector3f& joint : hand.joints_px) {
      cv::circle(picture, cv::Point2f(joint.x(), joint.y()), 2, kRed, cv::FILLED);
    }
  }
  Save(*folder_ / "masks", crop, picture);
}

void DebugFolder::SaveTracks(const Trajectory& trajectory) const {
  if (!folder_) return;
  std::vector<cv::Mat> pictures;
  pictures.reserve(trajectory.keyframes.size());
  for (const Keyframe& keyframe : trajectory.keyframes) pictures.push_back(Bgr(keyframe.frame));
  for (const SurfacePoint& point : trajectory.points) {
    for (const auto& [index, pixel] : point.sightings) {
      const Keyframe& keyframe = trajectory.keyframes[index];
      const Eigen::Vector2d expected =
          keyframe.frame.camera.Project(*keyframe.cam_from_object * point.position);
      cv::circle(pictures[index], ToCv(pixel), 2, kGreen);
      cv::line(pictures[index], ToCv(pixel), ToCv(pixel + 5 * (expected - pixel)), kRed);
    }
  }
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    Save(*folder_ / "tracks", trajectory.keyframes[i].frame, pictures[i]);
  }
}

void DebugFolder::SaveMesh(const Trajectory& trajectory, const Mesh& mesh) const {
  if (!folder_) return;
  for (const auto& [frame, cam_from_object] : trajectory.keyframes) {
    cv::Mat picture = Bgr(frame);
    Shade(picture, RenderDepth(mesh, frame.camera, *cam_from_object), frame.camera);
    DrawEdge(picture, Pixels(frame, kFood), kGreen);
    Save(*folder_ / "mesh", frame, picture);
  }
}

}  // namespace foodtrack
