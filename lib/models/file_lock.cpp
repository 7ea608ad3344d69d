#include "models/file_lock.h"

#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <thread>

#include "core/fail.h"

namespace foodtrack {

FileLock::FileLock(const std::filesystem::path& path, const std::function<void()>& while_waiting) {
  while (true) {
    // Opened anew each time, because Python deletes the file when it lets go.
    file_.reset(std::fopen(path.c_str(), "ae"));
    if (!file_) {
      Fail(ErrorCode::kWriteFailed, "cannot write {}: {}", path.string(), std::strerror(errno));
    }
    // Some cluster file systems have no locks. That costs a second download, never a bad file.
    if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    while_waiting();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

}  // namespace foodtrack
