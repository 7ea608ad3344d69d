#include "foodtrack/models.h"

#include <algorithm>
#include <system_error>

#include "core/fail.h"
#include "models/hub.h"
#include "models/installed.h"

namespace foodtrack {
namespace {

struct Listing {
  Model model;
  std::string name;
  std::string licence;
  HubFile file;  // Without a repository, it is installed with the library.

  bool is_installed() const { return file.repository.empty(); }
};

const std::vector<Listing>& Catalogue() {
  static const std::vector<Listing> catalogue = {
      {Model::kSam2,
       "facebook/sam2.1-hiera-tiny",
       "Apache-2.0",
       {.repository = "facebook/sam2.1-hiera-tiny",
        .commit = "de431c4043854a71d8101e17995dfe596bf101a5",
        .filename = "model.safetensors",
        .checksum = {155'908'064,
                     "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"}}},
      {Model::kPalmDetector,
       "mediapipe/palm_detection_full",
       "Apache-2.0",
       {.filename = "palm_detection_full.tflite",
        .checksum = {2'339'846, FOODTRACK_PALM_DETECTION_SHA256}}},
      {Model::kHandLandmarks,
       "mediapipe/hand_landmark_full",
       "Apache-2.0",
       {.filename = "hand_landmark_full.tflite",
        .checksum = {5'478'917, FOODTRACK_HAND_LANDMARK_SHA256}}},
  };
  return catalogue;
}

// These are small enough to hash every time.
LocalFile FindInstalled(const HubFile& file) {
  const std::filesystem::path path = InstalledModelsFolder() / file.filename;
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return {path};
  const auto damage = FindDamage(path, file.checksum);
  return {path, damage ? ModelState::kDamaged : ModelState::kPresent, damage.value_or("")};
}

std::filesystem::path RequireInstalled(const HubFile& file) {
  const LocalFile local = FindInstalled(file);
  if (local.state != ModelState::kPresent) {
    Fail(ErrorCode::kModelUnavailable, "{} {}. It comes with the library: install FoodTrack again",
         local.path.string(), local.state == ModelState::kMissing ? "is missing" : local.damage);
  }
  return local.path;
}

}  // namespace

std::string_view ToString(ModelState state) {
  switch (state) {
    case ModelState::kPresent:
      return "present";
    case ModelState::kDamaged:
      return "damaged";
    case ModelState::kMissing:
      break;
  }
  return "missing";
}

ModelFile FetchModel(Model model, const ModelOptions& options) {
  const auto listing = std::ranges::find(Catalogue(), model, &Listing::model);
  if (listing == Catalogue().end()) {
    Fail(ErrorCode::kBadInput, "there is no model number {}", static_cast<int>(model));
  }
  const HubFile& file = listing->file;
  return {listing->name,
          listing->is_installed() ? RequireInstalled(file) : FetchHubFile(file, options),
          file.checksum.sha256};
}

std::vector<ModelInfo> ListModels(const ModelOptions& options) {
  std::vector<ModelInfo> models;
  for (const Listing& listing : Catalogue()) {
    const HubFile& file = listing.file;
    const LocalFile local =
        listing.is_installed() ? FindInstalled(file) : FindHubFile(file, options);
    models.push_back({.model = listing.model,
                      .file = {listing.name, local.path, file.checksum.sha256},
                      .licence = listing.licence,
                      .size_bytes = file.checksum.size_bytes,
                      .state = local.state});
  }
  return models;
}

}  // namespace foodtrack
