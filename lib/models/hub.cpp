#include "models/hub.h"

#include <fstream>
#include <system_error>
#include <vector>

#include "core/fail.h"
#include "core/write_file.h"
#include "models/download.h"
#include "models/environment.h"
#include "models/file_lock.h"

namespace foodtrack {
namespace {

namespace fs = std::filesystem;

// Where huggingface_hub keeps one file.
struct CacheEntry {
  fs::path blob;      // The bytes, named by their hash.
  fs::path snapshot;  // A link to them, under the commit and the file's own name.
  fs::path main_ref;
  fs::path lock;
  fs::path stamp;  // Ours. It lies among the locks, which the hub's tools do not scan.
};

CacheEntry EntryOf(const HubFile& file, const ModelOptions& options) {
  const fs::path cache = options.folder ? *options.folder : HubCacheFolder();
  std::string name = "models--" + file.repository;
  name.replace(name.find('/'), 1, "--");
  const std::string& sha256 = file.checksum.sha256;
  return {.blob = cache / name / "blobs" / sha256,
          .snapshot = cache / name / "snapshots" / file.commit / file.filename,
          .main_ref = cache / name / "refs" / "main",
          .lock = cache / ".locks" / name / (sha256 + ".lock"),
          .stamp = cache / ".locks" / name / (sha256 + ".verified")};
}

// Where a browser, `git clone` or `hf download --local-dir` would have put it.
std::vector<fs::path> PlacesByHand(const HubFile& file, const ModelOptions& options) {
  if (!options.folder) return {};
  return {*options.folder / file.repository / file.filename,
          *options.folder / fs::path(file.repository).filename() / file.filename,
          *options.folder / file.filename};
}

// Changes whenever the file is cut, rewritten or replaced.
std::string StampOf(const fs::path& path) {
  std::error_code ignored;
  return fmt::format("{} {} {}", fs::file_size(path, ignored),
                     fs::last_write_time(path, ignored).time_since_epoch().count(),
                     fs::canonical(path, ignored).string());
}

bool IsStamped(const fs::path& path, const CacheEntry& entry) {
  std::ifstream file(entry.stamp);
  std::string stamp;
  return std::getline(file, stamp) && stamp == StampOf(path);
}

// May fail: a read-only folder then costs a hash at each start.
void Stamp(const fs::path& path, const CacheEntry& entry) {
  std::error_code ignored;
  fs::create_directories(entry.stamp.parent_path(), ignored);
  std::ofstream(entry.stamp) << StampOf(path) << '\n';
}

// Only the holder of the lock may call this: then what is incomplete was left by a killed process.
void RemoveLeftovers(const CacheEntry& entry) {
  for (const fs::path& path : fs::directory_iterator(entry.blob.parent_path())) {
    if (path.filename().string().starts_with(entry.blob.filename().string()) &&
        path.extension() == kIncompleteEnding) {
      fs::remove(path);
    }
  }
}

// Lets huggingface_hub find the blob, offline too. Returns the best name for it.
fs::path Publish(const HubFile& file, const CacheEntry& entry) {
  fs::create_directories(entry.main_ref.parent_path());
  if (!fs::exists(entry.main_ref)) WriteFile(entry.main_ref, file.commit);
  fs::create_directories(entry.snapshot.parent_path());
  fs::remove(entry.snapshot);
  std::error_code no_links;  // As on a FAT drive.
  fs::create_symlink(entry.blob.lexically_relative(entry.snapshot.parent_path()), entry.snapshot,
                     no_links);
  return no_links ? entry.blob : entry.snapshot;
}

fs::path DownloadOnce(const HubFile& file, const ModelOptions& options) {
  const CacheEntry entry = EntryOf(file, options);
  fs::create_directories(entry.lock.parent_path());
  const std::string waiting = "Waiting for another download of " + file.repository;
  const FileLock lock(entry.lock, [&] { Report(options.on_progress, {waiting}); });
  if (LocalFile local = FindHubFile(file, options); local.state == ModelState::kPresent) {
    return local.path;
  }
  fs::create_directories(entry.blob.parent_path());
  RemoveLeftovers(entry);
  Download(fmt::format("{}/{}/resolve/{}/{}", HubEndpoint(), file.repository, file.commit,
                       file.filename),
           file.checksum, entry.blob, "Downloading " + file.repository, options.on_progress);
  Stamp(entry.blob, entry);
  return Publish(file, entry);
}

[[noreturn]] void FailToStore(const HubFile& file, std::string_view cause) {
  Fail(ErrorCode::kModelUnavailable,
       "cannot store {} ({}); choose another folder with HF_HOME or --models", file.repository,
       cause);
}

}  // namespace

LocalFile FindHubFile(const HubFile& file, const ModelOptions& options) {
  const CacheEntry entry = EntryOf(file, options);
  std::vector<fs::path> places = PlacesByHand(file, options);
  // The blob alone is there if huggingface_hub fetched the same bytes under another commit.
  places.insert(places.end(), {entry.snapshot, entry.blob});
  LocalFile found{entry.snapshot};
  for (const fs::path& path : places) {
    if (std::error_code ignored; !fs::is_regular_file(path, ignored)) continue;
    if (IsStamped(path, entry)) return {path, ModelState::kPresent};
    const auto damage = FindDamage(path, file.checksum);
    if (!damage) {
      Stamp(path, entry);
      return {path, ModelState::kPresent};
    }
    if (found.state == ModelState::kMissing) found = {path, ModelState::kDamaged, *damage};
  }
  return found;
}

fs::path FetchHubFile(const HubFile& file, const ModelOptions& options) {
  const LocalFile local = FindHubFile(file, options);
  if (local.state == ModelState::kPresent) return local.path;

  const CacheEntry entry = EntryOf(file, options);
  if (local.path != entry.snapshot && local.path != entry.blob) {
    // Whoever put it there means it to be used, and would not notice a download beside it.
    Fail(ErrorCode::kModelUnavailable, "{} is not the weights of {}: it {}. Replace or remove it",
         local.path.string(), file.repository, local.damage);
  }
  if (!options.allow_download || HubIsOffline()) {
    Fail(ErrorCode::kModelUnavailable,
         "{} {}, and {}. Run `foodtrack models --download` online, or put {} of {} in a folder "
         "and name that with --models",
         local.path.string(), local.state == ModelState::kMissing ? "is missing" : local.damage,
         options.allow_download ? "HF_HUB_OFFLINE forbids downloads" : "downloads are turned off",
         file.filename, file.repository);
  }
  try {
    return DownloadOnce(file, options);
  } catch (const fs::filesystem_error& error) {
    FailToStore(file, error.path1().string() + ": " + error.code().message());
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kWriteFailed) FailToStore(file, error.what());
    throw;
  }
}

}  // namespace foodtrack
