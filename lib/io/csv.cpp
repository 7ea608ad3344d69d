#include "io/csv.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <utility>

#include "core/fail.h"
#include "io/read_file.h"

namespace foodtrack {
namespace {

/// Removes and returns what comes before the first of `separators`, and drops that too.
std::string_view TakeUntil(std::string_view& text, std::string_view separators) {
  const std::string_view taken = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(taken.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return taken;
}

std::string_view Trim(std::string_view field) {
  constexpr std::string_view kPadding = " \t\"";
  field.remove_prefix(std::min(field.find_first_not_of(kPadding), field.size()));
  return field.substr(0, field.find_last_not_of(kPadding) + 1);
}

std::vector<std::string> SplitFields(std::string_view line) {
  std::vector<std::string> fields(std::ranges::count(line, ',') + 1);
  for (std::string& field : fields) field = Trim(TakeUntil(line, ","));
  return fields;
}

}  // namespace

Csv::Csv(std::filesystem::path path) : path_(std::move(path)) {
  const std::string bytes = ReadSmallFile(path_);
  if (bytes.find('\0') != std::string::npos) {
    Fail(ErrorCode::kBadInput, "{} is not plain text; save it as CSV in UTF-8", path_.string());
  }
  std::string_view text = bytes;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = TakeUntil(text, "\r\n");
    if (line.find_first_not_of(", \t\"") == std::string_view::npos) continue;
    rows_.push_back({number, SplitFields(line)});
    if (columns(rows() - 1) == 1 || line.find(';') != std::string_view::npos) {
      Refuse(rows() - 1,
             fmt::format("expected fields separated by commas, but found {:.60?}", line));
    }
  }
  if (rows_.empty()) Fail(ErrorCode::kBadInput, "{} is empty", path_.string());
}

std::optional<std::size_t> Csv::FindColumn(std::string_view name) const {
  const std::vector<std::string>& header = rows_.front().fields;
  const auto found = std::ranges::find_if(header, [&](const std::string& field) {
    return std::ranges::equal(field, name, {}, [](unsigned char c) { return std::tolower(c); });
  });
  if (found == header.end()) return std::nullopt;
  return found - header.begin();
}

std::size_t Csv::RequireColumn(std::string_view name) const {
  const auto column = FindColumn(name);
  if (!column) Refuse(0, fmt::format("expected a header with a column named '{}'", name));
  return *column;
}

double Csv::Number(std::size_t row, std::size_t column) const {
  std::string_view field = rows_[row].fields.at(column);
  if (field.empty()) return std::numeric_limits<double>::quiet_NaN();
  if (field.starts_with('+')) field.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
  if (error != std::errc() || end != field.data() + field.size()) {
    Refuse(row, fmt::format("expected a number in field {}, but found {:.60?}", column + 1, field));
  }
  return number;
}

void Csv::Refuse(std::size_t row, std::string_view problem) const {
  Fail(ErrorCode::kBadInput, "{}, line {}: {}", path_.string(), rows_[row].line, problem);
}

}  // namespace foodtrack
