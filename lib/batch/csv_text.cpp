#include "batch/csv_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/json.h"

namespace foodtrack {
namespace {

bool IsOneLineOfUtf8(std::string_view text) {
  const auto dump = [&](Json::error_handler_t stray) {
    return Json(text).dump(-1, ' ', false, stray);
  };
  return std::ranges::none_of(text, [](unsigned char c) { return c < ' '; }) &&
         dump(Json::error_handler_t::ignore) == dump(Json::error_handler_t::replace);
}

}  // namespace

std::vector<CsvRecord> ParseCsv(std::string_view text) {
  std::vector<CsvRecord> records;
  int line = 1;
  for (std::size_t i = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < text.size();) {
    CsvRecord record{.fields = {""}, .line = line, .offset = i};
    for (bool quoted = false; i < text.size() && !record.has_line_end; ++i) {
      const std::string_view rest = text.substr(i);
      const bool ends_line = rest[0] == '\n' || (rest[0] == '\r' && !rest.starts_with("\r\n"));
      line += ends_line;
      if (quoted && rest.starts_with("\"\"")) {
        record.fields.back() += text[i++];
      } else if (rest[0] == '"' && (quoted || record.fields.back().empty())) {
        quoted = !quoted;
      } else if (!quoted && rest[0] == ',') {
        record.fields.emplace_back();
      } else if (!quoted && (rest[0] == '\r' || rest[0] == '\n')) {
        record.has_line_end = ends_line;
      } else {
        record.fields.back() += rest[0];
      }
    }
    if (!record.has_line_end || !std::ranges::all_of(record.fields, &std::string::empty)) {
      records.push_back(std::move(record));
    }
  }
  return records;
}

std::string FormatCsv(const std::vector<std::string>& fields) {
  std::vector<std::string> cells = fields;
  for (std::string& cell : cells) {
    // A semicolon separates too, where a spreadsheet is set to a decimal comma.
    if (cell.find_first_of(",;\"\r\n") == std::string::npos && !cell.ends_with(' ')) continue;
    std::string quoted = "\"";
    for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
    cell = quoted + '"';
  }
  return fmt::format("{}\n", fmt::join(cells, ","));
}

std::string AsCellText(std::string_view text) {
  std::string cell(text);
  if (!IsOneLineOfUtf8(text)) {
    const std::string quoted = fmt::format("{:?}", text);
    cell = quoted.substr(1, quoted.size() - 2);
  }
  return cell.find_first_of("=+-@ ") == 0 ? "'" + cell : cell;
}

}  // namespace foodtrack
