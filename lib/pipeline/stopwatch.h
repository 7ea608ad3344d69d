#pragma once

#include <chrono>
#include <map>
#include <string>

namespace foodtrack {

using Timings = std::map<std::string, double>;

/// Adds the seconds that it lives to a stage's time.
class Stopwatch {
 public:
  Stopwatch(Timings& timings_s, const char* stage) : total_s_(timings_s[stage]) {}
  ~Stopwatch() { total_s_ += std::chrono::duration<double>(Clock::now() - start_).count(); }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

 private:
  using Clock = std::chrono::steady_clock;
  double& total_s_;
  Clock::time_point start_ = Clock::now();
};

template <typename Work>
auto Timed(Timings& timings_s, const char* stage, const Work& work) {
  const Stopwatch stopwatch(timings_s, stage);
  return work();
}

}  // namespace foodtrack
