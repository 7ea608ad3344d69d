#include "foodtrack/error.h"

namespace foodtrack {

std::string_view ToString(ErrorCode code) {
  switch (code) {
    case ErrorCode::kBadInput:
      return "bad_input";
    case ErrorCode::kModelUnavailable:
      return "model_unavailable";
    case ErrorCode::kWriteFailed:
      return "write_failed";
    case ErrorCode::kCancelled:
      return "cancelled";
    case ErrorCode::kInternal:
      break;
  }
  return "internal_error";
}

}  // namespace foodtrack
