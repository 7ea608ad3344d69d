#pragma once

#include <gmock/gmock.h>

#include <string>

#include "foodtrack/error.h"

namespace foodtrack {

/// Matches a callable that throws `ErrorCode::kBadInput` with these words in its message.
inline auto IsRefusedWith(const std::string& words) {
  return testing::Throws<Error>(
      testing::AllOf(testing::Property(&Error::code, ErrorCode::kBadInput),
                     testing::Property(&Error::what, testing::HasSubstr(words))));
}

}  // namespace foodtrack
