#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "foodtrack/export.h"
#include "foodtrack/progress.h"

namespace foodtrack {

enum class Model {
  kSam2,           ///< facebook/sam2.1-hiera-tiny, from the Hugging Face hub.
  kPalmDetector,   ///< MediaPipe's, installed with the library.
  kHandLandmarks,  ///< MediaPipe's, installed with the library.
};

enum class Device { kCpu, kCuda };

/// Where the networks' weights come from, and where they run.
struct ModelOptions {
  /// Keep the hub's weights here, and not in the Hugging Face cache.
  std::optional<std::filesystem::path> folder;
  bool allow_download = true;  ///< `HF_HUB_OFFLINE` forbids it too.
  Device device = Device::kCpu;
  ProgressCallback on_progress;  ///< For downloads.
};

struct ModelFile {
  std::string name;
  std::filesystem::path path;
  std::string sha256;
};

/// The model's weights on disk, downloaded and checked first where that is needed and allowed.
/// Throws `ErrorCode::kModelUnavailable`. Safe from several threads and processes.
FOODTRACK_EXPORT ModelFile FetchModel(Model model, const ModelOptions& options);

}  // namespace foodtrack
