#pragma once

#include <filesystem>
#include <optional>

#include "foodtrack/mesh.h"
#include "foodtrack/pose_tracker.h"

namespace foodtrack {

/// Saves pictures of what each stage made of the food's crops, named by frame. Without a folder it
/// does nothing.
class DebugFolder {
 public:
  explicit DebugFolder(std::optional<std::filesystem::path> folder);

  void SaveMask(const Frame& crop) const;
  void SaveTracks(const Trajectory& trajectory) const;
  void SaveMesh(const Trajectory& trajectory, const Mesh& mesh) const;

 private:
  std::optional<std::filesystem::path> folder_;
};

}  // namespace foodtrack
