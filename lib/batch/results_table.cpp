#include "batch/results_table.h"

#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <span>

#include "core/fail.h"
#include "io/read_file.h"

namespace foodtrack {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSaveAs = "save it as \"CSV UTF-8\", with commas between the fields";

std::vector<std::string> NewColumns() {
  std::vector<std::string> columns;
  for (const auto& [column, cell] : MakeRow("", ToJson(Result()), "")) columns.push_back(column);
  return columns;
}

}  // namespace

ResultsTable::ResultsTable(fs::path path, std::string options)
    : path_(std::move(path)), options_(std::move(options)) {
  OpenAndRead();
}

std::optional<std::string> ResultsTable::StatusOf(const std::string& name) const {
  const auto found = statuses_.find(name);
  return found == statuses_.end() ? std::nullopt : std::optional(found->second);
}

void ResultsTable::Add(const Row& row) {
  // A spreadsheet may have saved over the file while the clip was measured.
  std::error_code absent;
  if (fs::file_size(path_, absent) != size_ || fs::last_write_time(path_, absent) != written_at_) {
    OpenAndRead();
  }
  std::map<std::string, std::string> cells(row.begin(), row.end());
  std::vector<std::string> fields;
  fields.reserve(columns_.size());
  for (const std::string& column : columns_) fields.push_back(cells[column]);
  WriteAt(size_, FormatCsv(fields));
  statuses_[cells["input"]] = cells["status"];
}

void ResultsTable::OpenAndRead() {
  if (std::error_code absent; fs::is_other(path_, absent)) {
    Fail(ErrorCode::kBadInput, "{} must be a file, since it is read again", path_.string());
  }
  file_.reset(std::fopen(path_.c_str(), "ae"));
  if (!file_) FailToWrite(errno);
  // Some cluster file systems have no locks, and answer with another error.
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    Fail(ErrorCode::kWriteFailed,
         "another batch is writing {}; wait for it, or choose another name", path_.string());
  }
  const std::string text = fs::is_empty(path_) ? "" : ReadSmallFile(path_);
  statuses_.clear();
  columns_ = NewColumns();
  // Without the byte-order mark, Excel garbles accents.
  const std::string header = "\xEF\xBB\xBF" + FormatCsv(columns_);
  const std::vector<CsvRecord> records = ParseCsv(text);
  if (records.empty() || header.starts_with(text)) return WriteAt(0, header);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    Refuse(records.front(), fmt::format("it is in UTF-16; {}", kSaveAs));
  }

  ReadHeader(records.front());
  const bool is_cut = records.size() > 1 && IsCutShort(records.back());
  for (const CsvRecord& record : std::span(records).subspan(1, records.size() - 1 - is_cut)) {
    ReadRow(record);
  }
  if (is_cut) return WriteAt(records.back().offset, "");
  WriteAt(text.size(), text.ends_with('\n') ? "" : "\n");
}

void ResultsTable::ReadHeader(const CsvRecord& header) {
  for (const std::string& column : columns_) {
    if (std::ranges::count(header.fields, column) > 0) continue;
    if (header.fields[0].find_first_of(";\t") != std::string::npos) {
      Refuse(header, fmt::format("its fields are separated by semicolons or tabs; {}", kSaveAs));
    }
    Refuse(header, fmt::format("expected the header of a batch's table, but it has no column '{}'; "
                               "restore that, or choose another name for the table",
                               column));
  }
  columns_ = header.fields;
}

void ResultsTable::ReadRow(const CsvRecord& record) {
  const std::string name = Cell(record, "input");
  const std::string status = Cell(record, "status");
  const std::string options = Cell(record, "options");
  const std::string check = Cell(record, "check");
  const bool names_a_clip = name.starts_with("./") || name.starts_with('/');
  if (!names_a_clip && options.empty() && check.empty()) return;  // The user's own, such as a sum.
  if (check != CheckOf(name, status)) {
    Refuse(record, fmt::format("the row of {:?} is no longer as it was written. If it was edited, "
                               "delete it; if it lost its accents, {}",
                               name, kSaveAs));
  }
  const std::string version = Cell(record, "format_version");
  if (version.substr(0, version.find_first_of(".,")) != kTableVersion) {  // It may read 1.00 now.
    Refuse(record, fmt::format("its format_version is {:?}, but this FoodTrack writes {}", version,
                               kTableVersion));
  }
  if (options != options_) {
    Refuse(record, fmt::format("it was measured with {:?}, but this batch has {:?}; give the same "
                               "options, or choose another name for the table",
                               options, options_));
  }
  statuses_[name] = status;
}

// As by a power cut. A spreadsheet too may leave the last line open, but with every field whole.
bool ResultsTable::IsCutShort(const CsvRecord& record) const {
  if (record.has_line_end || columns_ != NewColumns()) return false;
  if (record.fields == std::vector<std::string>{""}) return true;  // Only the opening quote.
  const std::string& name = record.fields[0];
  // An open quote that swallows further lines is damage of another kind.
  const bool is_one_line = record.fields.back().find_first_of("\r\n") == std::string::npos;
  return (name.starts_with('.') || name.starts_with('/')) && is_one_line &&
         Cell(record, "check").size() < CheckOf("", "").size();
}

std::string ResultsTable::Cell(const CsvRecord& record, std::string_view column) const {
  const std::size_t index = std::ranges::find(columns_, column) - columns_.begin();
  return index < record.fields.size() ? record.fields[index] : "";
}

// Whatever followed `offset` is dropped.
void ResultsTable::WriteAt(std::size_t offset, std::string_view text) {
  const int file = fileno(file_.get());
  bool is_written = ftruncate(file, offset) == 0;
  for (std::string_view rest = text; is_written && !rest.empty();) {
    const ssize_t count = write(file, rest.data(), rest.size());
    is_written = count > 0;
    if (is_written) rest.remove_prefix(count);
  }
  if (!is_written || fsync(file) != 0) {
    const int error = errno;
    std::ignore = ftruncate(file, offset);
    FailToWrite(error);
  }
  size_ = offset + text.size();
  std::error_code absent;
  written_at_ = fs::last_write_time(path_, absent);
}

void ResultsTable::Refuse(const CsvRecord& record, std::string_view problem) const {
  Fail(ErrorCode::kBadInput, "cannot add to {}, line {}: {}", path_.string(), record.line, problem);
}

void ResultsTable::FailToWrite(int error) const {
  Fail(ErrorCode::kWriteFailed, "cannot write {}: {}", path_.string(), std::strerror(error));
}

}  // namespace foodtrack
