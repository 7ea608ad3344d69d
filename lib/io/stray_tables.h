#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "foodtrack/camera.h"

namespace foodtrack {

/// What Stray Scanner's odometry.csv says about one frame. The app's versions differ in columns.
struct OdometryRow {
  std::int64_t frame = 0;        ///< The number in the names of its depth files.
  std::optional<double> time_s;  ///< From an arbitrary origin.
  std::optional<Rigid3d> world_from_cam;
  std::optional<Camera> camera;
};

/// Both check the intrinsics against the size of the video.
Camera ReadCameraMatrix(const std::filesystem::path& path, int width, int height);
std::vector<OdometryRow> ReadOdometry(const std::filesystem::path& path, int width, int height);

}  // namespace foodtrack
