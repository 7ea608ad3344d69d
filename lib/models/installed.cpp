#include "models/installed.h"

#include <dlfcn.h>

#include <system_error>

namespace foodtrack {
namespace {

namespace fs = std::filesystem;

// The shared library, or a test program that links this code statically.
fs::path LocateBinary() {
  static const char anchor = 0;
  Dl_info info{};
  if (dladdr(&anchor, &info) == 0) return {};
  std::error_code error;
  const fs::path path = fs::canonical(info.dli_fname, error);
  // For a program, the loader only knows the name that it was started by.
  return error ? fs::canonical("/proc/self/exe", error) : path;
}

// Taken on loading, since the loader's name may be relative to a working folder that changes.
const fs::path kBinary = LocateBinary();

}  // namespace

fs::path InstalledModelsFolder() {
  const fs::path folder = kBinary.parent_path();
  return (folder.filename() == "bin" ? folder.parent_path() / "lib" : folder) /
         FOODTRACK_HAND_MODELS_FOLDER;
}

}  // namespace foodtrack
