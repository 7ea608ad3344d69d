#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace foodtrack {

struct Progress {
  std::string_view step;           ///< What is being done, for a person to read.
  std::optional<double> fraction;  ///< Of that step, from 0 to 1, where its end is known.
};

/// Called on the caller's thread. Returning false cancels: the call in progress then throws
/// `Error` with `ErrorCode::kCancelled`. May be empty.
using ProgressCallback = std::function<bool(const Progress&)>;

/// Takes a line about an event, such as the food leaving the view. Called on the caller's thread.
/// May be empty.
using LogCallback = std::function<void(std::string_view)>;

}  // namespace foodtrack
