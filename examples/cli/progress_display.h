#pragma once

#include <csignal>
#include <string>

#include "foodtrack/progress.h"

namespace foodtrack::cli {

/// While it lives, progress is drawn on standard error if that is a terminal, and Ctrl-C cancels
/// the work that reports to it. A second Ctrl-C ends the process at once. End it before printing.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ~ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  /// Valid for as long as the display.
  ProgressCallback Callback();

  /// Writes a line that stays, on a terminal or not.
  void Note(std::string_view line);

 private:
  void Draw(const Progress& progress);

  bool on_terminal_;
  struct sigaction earlier_action_ = {};
  std::string drawn_step_;
  std::optional<int> drawn_percent_;
};

}  // namespace foodtrack::cli
