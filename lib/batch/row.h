#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foodtrack/result.h"

namespace foodtrack {

/// Cells by their column's name, in the order of a new table's columns.
using Row = std::vector<std::pair<std::string, std::string>>;

inline constexpr std::string_view kTableVersion = "1";

/// What stands for a recording in that table: its path from the table's folder if it lies within,
/// and from the root otherwise. The "./" or "/" in front keeps it text in a spreadsheet.
std::string NameIn(const std::filesystem::path& table, const std::filesystem::path& input);

/// All that two rows must share to be comparable, such as "foodtrack 0.1.0 length_mm=135.0".
std::string DescribeOptions(const Provenance& provenance);

/// Shows whether a row's name and status are still as they were written.
std::string CheckOf(std::string_view name, std::string_view status);

/// `json` is that of a result or an error.
Row MakeRow(const std::string& name, const std::string& json, const std::string& options);

}  // namespace foodtrack
