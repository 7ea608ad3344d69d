#pragma once

#include <filesystem>
#include <string>

#include "foodtrack/models.h"
#include "models/checksum.h"

namespace foodtrack {

/// One file of the Hugging Face hub, pinned.
struct HubFile {
  std::string repository;  ///< "owner/name".
  std::string commit;
  std::string filename;
  Checksum checksum;
};

struct LocalFile {
  std::filesystem::path path;  ///< If it is missing, where it would be.
  ModelState state = ModelState::kMissing;
  std::string damage;  ///< If it is damaged, as `FindDamage` words it.
};

/// Looks only on disk.
LocalFile FindHubFile(const HubFile& file, const ModelOptions& options);

/// As `FetchModel`.
std::filesystem::path FetchHubFile(const HubFile& file, const ModelOptions& options);

}  // namespace foodtrack
