#include "progress_display.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <clocale>
#include <cstdint>
#include <indicators/progress_bar.hpp>
#include <iostream>

namespace foodtrack::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";

std::atomic<bool> interrupted = false;

void DrawBar(std::string_view step, int percent) {
  namespace option = indicators::option;
  indicators::ProgressBar bar(option::Stream{std::cerr}, option::BarWidth{24},
                              option::ShowPercentage{true},
                              option::PostfixText{fmt::format("{:.46}", step)});
  bar.set_progress(percent);
  std::setlocale(LC_ALL, "C");  // Drawing leaves the user's locale set, with its decimal mark.
}

}  // namespace

ProgressDisplay::ProgressDisplay() : on_terminal_(isatty(STDERR_FILENO) == 1) {
  sigaction(SIGINT, nullptr, &earlier_action_);
  if (earlier_action_.sa_handler == SIG_IGN) return;  // As in a script's background job.
  struct sigaction action = {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
}

ProgressDisplay::~ProgressDisplay() {
  sigaction(SIGINT, &earlier_action_, nullptr);
  if (!drawn_step_.empty()) std::cerr << kEraseLine;
}

ProgressCallback ProgressDisplay::Callback() {
  return [this](const Progress& progress) {
    if (on_terminal_) Draw(progress);
    return !interrupted;
  };
}

void ProgressDisplay::Note(std::string_view line) {
  if (!drawn_step_.empty()) std::cerr << kEraseLine;
  drawn_step_.clear();
  std::cerr << line << '\n';
}

void ProgressDisplay::Draw(const Progress& progress) {
  std::optional<int> percent;
  // A full bar would end its line, and stay on the screen.
  if (progress.fraction)
    percent = static_cast<int>(std::clamp(*progress.fraction, 0.0, 0.99) * 100);
  if (progress.step == drawn_step_ && percent == drawn_percent_) return;
  drawn_step_ = progress.step;
  drawn_percent_ = percent;
  std::cerr << kEraseLine;
  if (percent) {
    DrawBar(progress.step, *percent);
  } else {
    std::cerr << fmt::format("{:.76}...", progress.step);
  }
}

}  // namespace foodtrack::cli
