#include "pipeline/worker.h"

#include <ATen/Parallel.h>
#include <omp.h>

#include <algorithm>
#include <utility>

#include "core/parallel.h"

namespace foodtrack {
namespace {

// Enough to ride out a stage's slow moments, such as the search for the food.
constexpr std::size_t kMostJobs = 32;
constexpr std::size_t kMostBytes = 120'000'000;

}  // namespace

Worker::Worker(int threads) : is_inline_(threads == 0) {
  if (is_inline_) return;
  thread_ = std::thread([this, threads] {
    UseThreads(threads);
    const WithoutIpp without_ipp;
    Serve();
  });
}

Worker::~Worker() {
  if (is_inline_) return;
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Worker::Post(std::size_t bytes, std::function<void()> job, double time_s) {
  if (is_inline_) return DoNow(job);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || TakenShare() < 1; });
  RethrowFailure();
  jobs_.push_back({bytes, time_s, std::move(job)});
  bytes_ += bytes;
  changed_.notify_all();
}

// OpenMP keeps these settings for each thread, so the host's own are left alone.
void Worker::UseThreads(int threads) const {
  if (is_inline_) return;
  at::get_num_threads();  // A thread's first call into libtorch would undo the next line.
  omp_set_num_threads(threads);
  // OpenCV names the size of its team itself, and can only be denied one.
  omp_set_max_active_levels(threads > 1 ? 1 : 0);
}

double Worker::Fullness() const {
  const std::scoped_lock lock(mutex_);
  RethrowFailure();
  return TakenShare();
}

double Worker::BacklogS() const {
  const std::scoped_lock lock(mutex_);
  RethrowFailure();
  return jobs_.empty() ? 0 : jobs_.back().time_s - jobs_.front().time_s;
}

void Worker::Drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || jobs_.empty(); });
  RethrowFailure();
}

double Worker::TakenShare() const {
  return std::max(static_cast<double>(jobs_.size()) / kMostJobs,
                  static_cast<double>(bytes_) / kMostBytes);
}

void Worker::DoNow(const std::function<void()>& job) {
  Drain();  // Throws an earlier failure.
  try {
    job();
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    throw;
  }
}

void Worker::RethrowFailure() const {
  if (failure_) std::rethrow_exception(failure_);
}

void Worker::Serve() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [&] { return is_stopping_ || !jobs_.empty(); });
    if (is_stopping_) return;
    std::function<void()> work = std::move(jobs_.front().work);
    lock.unlock();
    std::exception_ptr failure;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    work = nullptr;  // Releasing pixels may run the caller's code, so it happens unlocked too.
    lock.lock();
    failure_ = failure;
    bytes_ -= jobs_.front().bytes;
    jobs_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace foodtrack
