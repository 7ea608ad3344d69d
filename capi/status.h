#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "foodtrack/error.h"
#include "foodtrack/foodtrack_c.h"

// Turns exceptions into statuses on the way out to C, and back on the way in from a callback.
namespace foodtrack::capi {

template <typename... Args>
[[noreturn]] void Refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(ErrorCode::kBadInput, fmt::format(format, std::forward<Args>(args)...));
}

/// Within a catch block: makes the exception this thread's last error, and gives its status.
ft_status RecordException() noexcept;

/// The body of every function that returns a status.
template <typename Work>
ft_status Guard(const Work& work) noexcept {
  try {
    work();
    return FT_OK;
  } catch (...) {
    return RecordException();
  }
}

/// How many errors this thread has had.
std::uint64_t ErrorCount();

/// Throws what `RecordException` turns back into `status`, on whichever thread it comes out.
[[noreturn]] void FailCallback(std::string_view name, ft_status status, bool set_an_error);

/// Calls one of the user's callbacks, unless it is null, and throws if it fails.
template <typename Callback, typename... Args>
void Invoke(std::string_view name, Callback callback, Args... args) {
  if (callback == nullptr) return;
  const std::uint64_t errors = ErrorCount();
  const ft_status status = callback(args...);
  if (status != FT_OK) FailCallback(name, status, ErrorCount() != errors);
}

}  // namespace foodtrack::capi
