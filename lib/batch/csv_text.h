#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Tables of text as RFC 4180 has them, which spreadsheets read and write.
namespace foodtrack {

struct CsvRecord {
  std::vector<std::string> fields;
  int line = 0;
  std::size_t offset = 0;
  bool has_line_end = false;
};

/// Takes any line ending and a byte-order mark. Leaves out whole lines of empty fields.
std::vector<CsvRecord> ParseCsv(std::string_view text);

/// One record with its line end.
std::string FormatCsv(const std::vector<std::string>& fields);

/// One line of UTF-8 that no spreadsheet takes for a formula. Where the text has control characters
/// or stray bytes, they are written as escapes, so that different texts stay different.
std::string AsCellText(std::string_view text);

}  // namespace foodtrack
