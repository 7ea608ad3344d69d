#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace foodtrack {

using Json = nlohmann::ordered_json;

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// The text of an object that the command prints, with its `format_version`. Messages quote file
/// names, which need not be UTF-8, so stray bytes become U+FFFD.
inline std::string ToDocument(Json object) {
  object["format_version"] = 1;
  return object.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace foodtrack
