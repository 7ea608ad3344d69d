#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace foodtrack {

/// A comma-separated table of names and numbers. It takes any line ending, a byte-order mark, blank
/// rows, and spaces or quotes around a field. Errors name the file and the line.
class Csv {
 public:
  explicit Csv(std::filesystem::path path);

  std::size_t rows() const { return rows_.size(); }
  std::size_t columns(std::size_t row) const { return rows_[row].fields.size(); }

  /// The column that the first row gives this lower-case name, in any case.
  std::optional<std::size_t> FindColumn(std::string_view name) const;
  std::size_t RequireColumn(std::string_view name) const;

  /// NaN for an empty field or "nan".
  double Number(std::size_t row, std::size_t column) const;

  [[noreturn]] void Refuse(std::size_t row, std::string_view problem) const;

 private:
  struct Row {
    int line = 0;
    std::vector<std::string> fields;
  };

  std::filesystem::path path_;
  std::vector<Row> rows_;  ///< Never empty.
};

}  // namespace foodtrack
