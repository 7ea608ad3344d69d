#include "pipeline/worker.h"

#include <ATen/Parallel.h>
#include <omp.h>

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

void Worker::Post(std::size_t bytes, std::function<void()> job) {
  if (is_inline_) return job();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || !IsFull(); });
  RethrowFailure();
  jobs_.push_back({bytes, std::move(job)});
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

bool Worker::HasRoom() const {
  const std::scoped_lock lock(mutex_);
  RethrowFailure();
  return !IsFull();
}

void Worker::Drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || jobs_.empty(); });
  RethrowFailure();
}

bool Worker::IsFull() const { return jobs_.size() >= kMostJobs || bytes_ >= kMostBytes; }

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
