#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "foodtrack/export.h"

namespace foodtrack {

enum class ErrorCode {
  kBadInput,          ///< An argument, option or input file cannot be used.
  kModelUnavailable,  ///< Weights are missing, damaged or cannot be downloaded.
  kWriteFailed,       ///< An output could not be written.
  kCancelled,         ///< A progress callback asked to stop.
  kInternal,          ///< A fault of the library or of a dependency.
};

/// The name that JSON output uses, such as "bad_input".
FOODTRACK_EXPORT std::string_view ToString(ErrorCode code);

/// The only exception that the library throws on purpose. A recording that is readable but cannot
/// be measured is not an error: it gives a `Status`.
class FOODTRACK_EXPORT Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace foodtrack
