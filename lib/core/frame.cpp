#include "foodtrack/frame.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>

#include "core/fail.h"
#include "core/mat.h"
#include "foodtrack/pose.h"

namespace foodtrack {
namespace {

template <typename T, int Channels>
void CheckSize(std::string_view name, const Image<T, Channels>& image, const Camera& camera) {
  if (image.width() != camera.width || image.height() != camera.height) {
    Fail(ErrorCode::kBadInput, "the {} is {}x{} but its camera is {}x{}", name, image.width(),
         image.height(), camera.width, camera.height);
  }
  const std::ptrdiff_t row_length = std::ptrdiff_t{image.width()} * Channels;
  if (image.stride() < row_length) {
    Fail(ErrorCode::kBadInput, "the {} has a stride of {}, but a row takes {}", name,
         image.stride(), row_length);
  }
  if (image.row(0) == nullptr) Fail(ErrorCode::kBadInput, "the {} has no pixels", name);
}

void CheckMask(const Mask& mask, const Camera& camera) {
  CheckSize("mask", mask.labels, camera);
  const double highest = cv::norm(AsMat(mask.labels), cv::NORM_INF);
  if (highest > static_cast<int>(kHand)) {
    Fail(ErrorCode::kBadInput,
         "the mask holds {}, but labels are 0 (background), 1 (food) and 2 (hand)", highest);
  }
}

void CheckDepth(const DepthMap& map) {
  map.camera.Validate();
  CheckSize("depth map", map.depth, map.camera);
  if (!map.confidence.empty()) CheckSize("confidence map", map.confidence, map.camera);
}

// Taken modulo 4, an angle of 180 would silently be no turn at all.
void CheckOrientation(const Orientation& orientation) {
  if (const int turns = orientation.quarter_turns_clockwise; turns < -3 || turns > 3) {
    Fail(ErrorCode::kBadInput,
         "quarter_turns_clockwise is {}, but must be from -3 to 3 (not degrees)", turns);
  }
}

void CheckHands(const std::vector<Hand>& hands) {
  for (const Hand& hand : hands) {
    if (!std::ranges::all_of(hand.joints_px, [](const auto& joint) { return joint.allFinite(); })) {
      Fail(ErrorCode::kBadInput, "hand {} has a joint that is not a number", hand.id);
    }
  }
}

/// From 0 to 3.
int Turns(const Orientation& orientation) {
  return (orientation.quarter_turns_clockwise % 4 + 4) % 4;
}

/// The orientation's effect on the x and y axes. Its entries are 0, 1 and -1.
Eigen::Matrix2d UprightFromStored(const Orientation& orientation) {
  Eigen::Matrix2d axes =
      Eigen::Rotation2Dd(Turns(orientation) * std::numbers::pi / 2).matrix().array().round();
  if (orientation.mirrored) axes.row(0) *= -1;
  return axes;
}

Eigen::Vector2d UprightPixel(const Eigen::Vector2d& pixel, const Camera& stored,
                             const Eigen::Matrix2d& axes) {
  const Eigen::Vector2d middle((stored.width - 1) / 2.0, (stored.height - 1) / 2.0);
  return axes * (pixel - middle) + axes.cwiseAbs() * middle;
}

Camera UprightCamera(const Camera& stored, const Eigen::Matrix2d& axes) {
  const Eigen::Vector2i size =
      axes.cwiseAbs().cast<int>() * Eigen::Vector2i(stored.width, stored.height);
  return {size.x(), size.y(), axes.cwiseAbs() * stored.focal_px,
          UprightPixel(stored.centre_px, stored, axes), stored.focal_is_guess};
}

Rigid3d UprightPose(const Rigid3d& world_from_stored, const Eigen::Matrix2d& axes) {
  Rigid3d stored_from_upright = Rigid3d::Identity();
  stored_from_upright.linear().topLeftCorner<2, 2>() = axes.transpose();
  // A mirrored picture shows a mirrored world, and only in that world is the pose still rigid.
  Rigid3d shown_from_world = Rigid3d::Identity();
  shown_from_world(0, 0) = axes.determinant();
  return shown_from_world * world_from_stored * stored_from_upright;
}

template <typename ImageType>
ImageType UprightImage(const ImageType& stored, const Orientation& orientation) {
  if (stored.empty()) return stored;
  constexpr std::array kRotations = {cv::ROTATE_90_CLOCKWISE, cv::ROTATE_180,
                                     cv::ROTATE_90_COUNTERCLOCKWISE};
  cv::Mat upright;
  if (const int turns = Turns(orientation); turns == 0) {
    upright = AsMat(stored).clone();
  } else {
    cv::rotate(AsMat(stored), upright, kRotations[turns - 1]);
  }
  if (orientation.mirrored) cv::flip(upright, upright, 1);
  return AsImage<ImageType>(upright);
}

}  // namespace

void Frame::Validate() const {
  try {
    if (!std::isfinite(time_s)) Fail(ErrorCode::kBadInput, "the time is {} seconds", time_s);
    camera.Validate();
    CheckSize("image", image, camera);
    CheckOrientation(orientation);
    if (mask) CheckMask(*mask, camera);
    if (depth) CheckDepth(*depth);
    if (world_from_cam) PoseFromMatrix(world_from_cam->matrix(), "world_from_cam");
    if (hands) CheckHands(*hands);
  } catch (const Error& error) {
    Fail(error.code(), "frame {}: {}", index, error.what());
  }
}

Frame Upright(const Frame& frame) {
  const Orientation& orientation = frame.orientation;
  Frame upright = frame;
  upright.orientation = {};
  if (Turns(orientation) == 0 && !orientation.mirrored) return upright;

  const Eigen::Matrix2d axes = UprightFromStored(orientation);
  upright.camera = UprightCamera(frame.camera, axes);
  upright.image = UprightImage(frame.image, orientation);
  if (frame.mask) upright.mask->labels = UprightImage(frame.mask->labels, orientation);
  if (frame.depth) {
    upright.depth->camera = UprightCamera(frame.depth->camera, axes);
    upright.depth->depth = UprightImage(frame.depth->depth, orientation);
    upright.depth->confidence = UprightImage(frame.depth->confidence, orientation);
  }
  if (frame.world_from_cam) upright.world_from_cam = UprightPose(*frame.world_from_cam, axes);
  if (upright.hands) {
    for (Hand& hand : *upright.hands) {
      for (Eigen::Vector3f& joint : hand.joints_px) {
        joint.head<2>() =
            UprightPixel(joint.head<2>().cast<double>(), frame.camera, axes).cast<float>();
      }
    }
  }
  return upright;
}

}  // namespace foodtrack
