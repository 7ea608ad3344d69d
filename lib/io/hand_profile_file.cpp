#include <cmath>
#include <limits>

#include "core/fail.h"
#include "core/hand_profile_json.h"
#include "core/write_file.h"
#include "io/read_file.h"

namespace foodtrack {
namespace {

double Number(const Json& object, const char* name) {
  if (!object.contains(name)) Fail(ErrorCode::kBadInput, "{} is missing", name);
  const Json& value = object.at(name);
  if (!value.is_number()) {
    Fail(ErrorCode::kBadInput, "{} must be a number, not {}", name, value.type_name());
  }
  return value.get<double>();
}

int Version(const Json& object, const char* name) {
  const double value = Number(object, name);
  if (value != std::floor(value) || value < 1 || value > std::numeric_limits<int>::max()) {
    Fail(ErrorCode::kBadInput, "{} is {:g}, but must be a whole number from 1", name, value);
  }
  return static_cast<int>(value);
}

Json Parse(const std::string& text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    Fail(ErrorCode::kBadInput, "it is UTF-16 text; save it as UTF-8");
  }
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    Fail(ErrorCode::kBadInput, "it is not valid JSON, at byte {}", error.byte);
  } catch (const Json::out_of_range&) {
    Fail(ErrorCode::kBadInput, "it holds a number that is too large");
  }
}

HandProfile ProfileOf(const Json& json) {
  if (!json.contains("format") || json.at("format") != kHandProfileFormat) {
    Fail(ErrorCode::kBadInput, R"(it lacks "format": "{}"; calibrate-hand makes such a file)",
         kHandProfileFormat);
  }
  if (const int version = Version(json, "format_version"); version > kHandProfileVersion) {
    Fail(ErrorCode::kBadInput,
         "it has format_version {}, and this release reads {}; update FoodTrack or calibrate again",
         version, kHandProfileVersion);
  }
  const HandProfile profile{Number(json, "hand_length_mm"), Number(json, "sigma"),
                            Version(json, "ruler")};
  profile.Validate();
  return profile;
}

}  // namespace

HandProfile ReadHandProfile(const std::filesystem::path& path) {
  const std::string text = ReadSmallFile(path);
  try {
    return ProfileOf(Parse(text));
  } catch (const Error& error) {
    Fail(ErrorCode::kBadInput, "{} cannot be used as a hand profile: {}", path.string(),
         error.what());
  }
}

void WriteHandProfile(const HandProfile& profile, const std::filesystem::path& path) {
  profile.Validate();
  WriteFile(path, ToJson(profile) + '\n');
}

}  // namespace foodtrack
