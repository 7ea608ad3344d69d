#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace foodtrack {

/// Steps through a text mesh's lines as words, past blank lines and `#` comments. Every failure is
/// `ErrorCode::kBadInput`, with the line's number.
class LineReader {
 public:
  explicit LineReader(std::string_view text) : rest_(text) {}

  /// False at the end.
  bool Next();
  /// As `Next`, where the header promised `count` of `what` and `done` have been read.
  void NextOf(std::string_view what, std::int64_t done, std::int64_t count);

  std::size_t size() const { return words_.size(); }
  std::string_view Word(std::size_t place) const;
  double Number(std::size_t place) const;
  /// A whole number from 0 up to, but not including, `end`.
  std::int64_t Index(std::size_t place, std::int64_t end) const;
  void RequireNumbers(std::size_t begin, std::size_t end) const;
  /// What follows the current line.
  std::string_view rest() const { return rest_; }

  [[noreturn]] void Reject(std::string_view expected) const;

 private:
  std::string_view rest_;
  std::string_view line_;
  std::vector<std::string_view> words_;
  std::int64_t number_ = 0;
};

}  // namespace foodtrack
