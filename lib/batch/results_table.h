#pragma once

#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "batch/csv_text.h"
#include "batch/row.h"

namespace foodtrack {

/// The CSV file of a batch, which is also its only record of what is done. It may have been through
/// a spreadsheet: rows may be sorted or deleted, and columns moved or added.
class ResultsTable {
 public:
  /// Makes the file if need be, and keeps other batches from it. Its rows must have these options.
  ResultsTable(std::filesystem::path path, std::string options);

  /// That of the row with this name, if there is one.
  std::optional<std::string> StatusOf(const std::string& name) const;

  /// When this returns the row is on the disk, and if it throws none of it is.
  void Add(const Row& row);

 private:
  void OpenAndRead();
  void ReadHeader(const CsvRecord& header);
  void ReadRow(const CsvRecord& record);
  bool IsCutShort(const CsvRecord& record) const;
  std::string Cell(const CsvRecord& record, std::string_view column) const;
  void WriteAt(std::size_t offset, std::string_view text);
  [[noreturn]] void Refuse(const CsvRecord& record, std::string_view problem) const;
  [[noreturn]] void FailToWrite(int error) const;

  std::filesystem::path path_;
  std::string options_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::size_t size_ = 0;
  std::filesystem::file_time_type written_at_;
  std::vector<std::string> columns_;
  std::map<std::string, std::string> statuses_;
};

}  // namespace foodtrack
