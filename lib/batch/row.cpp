#include "batch/row.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "batch/csv_text.h"
#include "core/json.h"
#include "models/checksum.h"

namespace foodtrack {
namespace {

namespace fs = std::filesystem;

// Each column, and where its value stands in the JSON.
constexpr std::pair<const char*, const char*> kColumns[] = {
    {"status", "/status"},
    {"volume_ml", "/volume_ml"},
    {"volume_low_ml", "/volume_interval_ml/0"},
    {"volume_high_ml", "/volume_interval_ml/1"},
    {"longest_mm", "/dimensions_mm/0"},
    {"middle_mm", "/dimensions_mm/1"},
    {"shortest_mm", "/dimensions_mm/2"},
    {"seen_fraction", "/seen_fraction"},
    {"scale_source", "/scale/source"},
    {"frames_read", "/frames/read"},
    {"frames_tracked", "/frames/tracked"},
    {"message", "/message"},
    {"hints", "/hints"},
};

std::string ShortHash(std::string_view text) {
  Hasher hasher;
  hasher.Add(text);
  return hasher.Finish().sha256.substr(0, 8);
}

std::string Cell(const Json& value) {
  if (value.is_null()) return "";
  // Three decimals would be taken for thousands where a spreadsheet is set to a decimal comma.
  if (value.is_number_float()) return fmt::format("{:.2f}", value.get<double>());
  if (value.is_string()) return AsCellText(value.get<std::string>());
  if (value.is_array()) {
    return AsCellText(fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), " ")));
  }
  return value.dump();
}

// Links among the folders are followed. The last name is kept: it is the one that the user knows.
fs::path Resolve(const fs::path& given) {
  std::error_code error;
  fs::path path = fs::absolute(given, error);
  if (!path.has_filename()) path = path.parent_path();
  const fs::path folder = fs::weakly_canonical(path.parent_path(), error);
  path = (error ? path : folder / path.filename()).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

}  // namespace

std::string NameIn(const fs::path& table, const fs::path& input) {
  const fs::path path = Resolve(input);
  const fs::path relative = path.lexically_relative(Resolve(table).parent_path());
  const bool is_within = !relative.empty() && *relative.begin() != "..";
  return AsCellText((is_within ? "." / relative : path).string());
}

std::string DescribeOptions(const Provenance& provenance) {
  const Json json = Json::parse(ToJson(Result{.provenance = provenance})).at("provenance");
  std::string text = "foodtrack " + provenance.version;
  if (!provenance.weights.empty()) text += " weights=" + ShortHash(json.at("weights").dump());
  for (const auto& [name, value] : json.at("options").items()) {
    if (value.is_null()) continue;
    text += fmt::format(" {}={}", name, value.is_object() ? ShortHash(value.dump()) : value.dump());
  }
  return AsCellText(text);
}

std::string CheckOf(std::string_view name, std::string_view status) {
  return "x" + ShortHash(fmt::format("{}\n{}", name, status));  // The letter keeps it text.
}

Row MakeRow(const std::string& name, const std::string& json, const std::string& options) {
  const Json result = Json::parse(json);
  Row row = {{"input", name}};
  for (const auto& [column, place] : kColumns) {
    const Json::json_pointer pointer(place);
    row.emplace_back(column, result.contains(pointer) ? Cell(result.at(pointer)) : "");
  }
  row.emplace_back("options", options);
  row.emplace_back("format_version", kTableVersion);
  row.emplace_back("check", CheckOf(name, result.at("status").get<std::string>()));
  return row;
}

}  // namespace foodtrack
