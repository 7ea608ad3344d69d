#include "status.h"

#include <new>

namespace foodtrack::capi {
namespace {

struct CallbackFailure : std::runtime_error {
  CallbackFailure(ft_status status, const std::string& message)
      : std::runtime_error(message), status(status) {}
  ft_status status;
};

thread_local std::string stored_error;
thread_local const char* last_error = "";
thread_local std::uint64_t error_count = 0;

ft_status StatusOf(ErrorCode code) {
  switch (code) {
    case ErrorCode::kBadInput:
      return FT_ERROR_BAD_INPUT;
    case ErrorCode::kModelUnavailable:
      return FT_ERROR_MODEL_UNAVAILABLE;
    case ErrorCode::kWriteFailed:
      return FT_ERROR_WRITE_FAILED;
    case ErrorCode::kCancelled:
      return FT_ERROR_CANCELLED;
    case ErrorCode::kInternal:
      break;
  }
  return FT_ERROR_INTERNAL;
}

}  // namespace

ft_status RecordException() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return ft_set_error(StatusOf(error.code()), error.what());
  } catch (const CallbackFailure& failure) {
    return ft_set_error(failure.status, failure.what());
  } catch (const std::bad_alloc&) {
    return ft_set_error(FT_ERROR_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return ft_set_error(FT_ERROR_INTERNAL, error.what());
  } catch (...) {
    return ft_set_error(FT_ERROR_INTERNAL, "an exception of an unknown type");
  }
}

std::uint64_t ErrorCount() { return error_count; }

void FailCallback(std::string_view name, ft_status status, bool set_an_error) {
  throw CallbackFailure(status, set_an_error ? fmt::format("{} failed: {}", name, last_error)
                                             : fmt::format("{} returned {}", name, status));
}

}  // namespace foodtrack::capi

using namespace foodtrack::capi;

const char* ft_version() { return FOODTRACK_VERSION; }

int32_t ft_version_number() { return FT_VERSION_NUMBER; }

const char* ft_status_name(ft_status status) {
  switch (status) {
    case FT_OK:
      return "ok";
    case FT_ERROR_BAD_INPUT:
      return "bad_input";
    case FT_ERROR_MODEL_UNAVAILABLE:
      return "model_unavailable";
    case FT_ERROR_WRITE_FAILED:
      return "write_failed";
    case FT_ERROR_CANCELLED:
      return "cancelled";
    case FT_ERROR_OUT_OF_MEMORY:
      return "out_of_memory";
    case FT_ERROR_INTERNAL:
      return "internal_error";
    default:
      return "unknown";
  }
}

const char* ft_last_error() { return last_error; }

ft_status ft_set_error(ft_status status, const char* message) {
  ++error_count;
  try {
    stored_error = message != nullptr ? message : ft_status_name(status);
    last_error = stored_error.c_str();
  } catch (const std::bad_alloc&) {
    last_error = ft_status_name(status);
  }
  return status;
}
