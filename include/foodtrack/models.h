#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  /// Keep the hub's weights here, and not in the Hugging Face cache. A file put here by hand, as
  /// `[[facebook/]sam2.1-hiera-tiny/]model.safetensors`, is used too.
  std::optional<std::filesystem::path> folder;
  bool allow_download = true;  ///< `HF_HUB_OFFLINE` forbids it too.
  Device device = Device::kCpu;
  bool allow_bf16 =
      true;  ///< Where the CPU has it, bf16 makes the segmenter twice as fast as fp32.
  ProgressCallback on_progress;  ///< For downloads.
};

struct ModelFile {
  std::string name;
  std::filesystem::path path;
  std::string sha256;
};

/// The model's weights on disk, downloaded and checked first where that is needed and allowed.
/// Throws `ErrorCode::kModelUnavailable` or `kCancelled`. Safe from several threads and processes.
FOODTRACK_EXPORT ModelFile FetchModel(Model model, const ModelOptions& options);

enum class ModelState { kPresent, kMissing, kDamaged };

/// "present", "missing" or "damaged".
FOODTRACK_EXPORT std::string_view ToString(ModelState state);

struct ModelInfo {
  Model model = Model::kSam2;
  ModelFile file;  ///< If it is missing, the path is where it would be.
  std::string licence;
  std::uintmax_t size_bytes = 0;
  ModelState state = ModelState::kMissing;
};

/// Every model that the library can use, and whether it is on disk. Never uses the network.
FOODTRACK_EXPORT std::vector<ModelInfo> ListModels(const ModelOptions& options);

}  // namespace foodtrack
