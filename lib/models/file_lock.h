#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>

namespace foodtrack {

/// Excludes other threads and processes, Python's `filelock` included. The system releases it when
/// its holder dies, so it is never stale.
class FileLock {
 public:
  /// Calls `while_waiting`, which may throw, ten times a second until the lock is free.
  FileLock(const std::filesystem::path& path, const std::function<void()>& while_waiting);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace foodtrack
