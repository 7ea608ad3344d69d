#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace foodtrack {

/// Does jobs in the order that they come, on a thread of its own. After a job throws it does no
/// more, and every call throws the same.
class Worker {
 public:
  /// Within a job, libtorch and OpenCV use `threads`. With 0, `Post` does the job itself.
  explicit Worker(int threads);
  /// Waits for the job in progress, and discards the rest.
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Waits for room. `bytes` is the memory that the job holds until it is done, and `time_s`
  /// is its place in the recording.
  void Post(std::size_t bytes, std::function<void()> job, double time_s = 0);
  /// From within a job: changes the number that the constructor took, unless that was 0.
  void UseThreads(int threads) const;
  /// The share of its room that is taken. From 1 on, `Post` waits.
  double Fullness() const;
  /// The recording's time from the job in progress to the last one.
  double BacklogS() const;
  /// Waits until every job is done.
  void Drain();

 private:
  struct Job {
    std::size_t bytes = 0;
    double time_s = 0;
    std::function<void()> work;
  };

  double TakenShare() const;
  void DoNow(const std::function<void()>& job);
  void Serve();
  void RethrowFailure() const;

  bool is_inline_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;  // The first stays until it is done.
  std::size_t bytes_ = 0;
  std::exception_ptr failure_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace foodtrack
