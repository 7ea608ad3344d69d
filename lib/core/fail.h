#pragma once

#include <fmt/format.h>

#include <utility>

#include "foodtrack/error.h"
#include "foodtrack/progress.h"

namespace foodtrack {

template <typename... Args>
[[noreturn]] void Fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(code, fmt::format(format, std::forward<Args>(args)...));
}

/// Tells the callback, if there is one, and throws if it cancels.
inline void Report(const ProgressCallback& callback, const Progress& progress) {
  if (callback && !callback(progress)) Fail(ErrorCode::kCancelled, "cancelled");
}

}  // namespace foodtrack
