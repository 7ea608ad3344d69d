#include "mesh/line_reader.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/fail.h"

namespace foodtrack {

bool LineReader::Next() {
  constexpr std::string_view kSpace = " \t\r";
  words_.clear();
  while (words_.empty() && !rest_.empty()) {
    line_ = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
    ++number_;
    line_ = line_.substr(0, line_.find('#'));
    for (std::size_t at = line_.find_first_not_of(kSpace); at != std::string_view::npos;) {
      const std::size_t end = line_.find_first_of(kSpace, at);
      words_.push_back(line_.substr(at, end - at));
      at = line_.find_first_not_of(kSpace, end);
    }
  }
  return !words_.empty();
}

void LineReader::NextOf(std::string_view what, std::int64_t done, std::int64_t count) {
  if (!Next()) Fail(ErrorCode::kBadInput, "it is cut short after {} of {} {}", done, count, what);
}

std::string_view LineReader::Word(std::size_t place) const {
  if (place >= size()) Reject(fmt::format("at least {} values", place + 1));
  return words_[place];
}

double LineReader::Number(std::size_t place) const {
  std::string_view word = Word(place);
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error != std::errc() || end != word.end()) Reject("numbers such as -1.5");
  return value;
}

std::int64_t LineReader::Index(std::size_t place, std::int64_t end) const {
  const double value = Number(place);
  if (!(value >= 0 && value < end) || value != std::floor(value)) {
    Reject(fmt::format("value {} to be a whole number from 0 to {}", place + 1, end - 1));
  }
  return value;
}

void LineReader::RequireNumbers(std::size_t begin, std::size_t end) const {
  for (std::size_t place = begin; place < end; ++place) Number(place);
}

void LineReader::Reject(std::string_view expected) const {
  Fail(ErrorCode::kBadInput, "line {} is {:?}, expected {}", number_, line_.substr(0, 60),
       expected);
}

}  // namespace foodtrack
