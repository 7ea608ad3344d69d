#include "pipeline/worker.h"

#include <ATen/Parallel.h>
#include <gmock/gmock.h>

#include <future>
#include <numeric>
#include <opencv2/core/utility.hpp>
#include <set>
#include <stdexcept>

#include "core/parallel.h"

namespace foodtrack {
namespace {

TEST(Worker, DoesJobsInOrder) {
  for (const int threads : {0, 1, 2}) {
    std::vector<int> done;
    Worker worker(threads);
    for (int i = 0; i < 200; ++i) worker.Post(1, [&done, i] { done.push_back(i); });
    worker.Drain();
    std::vector<int> expected(200);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(done, expected);
  }
}

TEST(Worker, HoldsBoundedMemory) {
  std::promise<void> gate;
  Worker worker(1);
  worker.Post(0, [&] { gate.get_future().wait(); });
  int frames = 0;
  for (; worker.Fullness() < 1; ++frames) worker.Post(std::size_t{3840} * 2160 * 4, [] {});
  gate.set_value();
  worker.Drain();
  EXPECT_EQ(frames, 4);
  EXPECT_EQ(worker.Fullness(), 0);
}

TEST(Worker, StopsAtAFailureAndThrowsItAgain) {
  std::promise<void> gate;
  bool went_on = false;
  Worker worker(1);
  worker.Post(0, [&] {
    gate.get_future().wait();
    throw std::domain_error("mine");
  });
  worker.Post(0, [&] { went_on = true; });
  gate.set_value();
  EXPECT_THROW(worker.Drain(), std::domain_error);
  EXPECT_THROW(worker.Post(0, [] {}), std::domain_error);
  EXPECT_FALSE(went_on);
}

TEST(Worker, StaysFailedWithoutAThreadToo) {
  bool went_on = false;
  Worker worker(0);
  EXPECT_THROW(worker.Post(0, [] { throw std::domain_error("mine"); }), std::domain_error);
  EXPECT_THROW(worker.Post(0, [&] { went_on = true; }), std::domain_error);
  EXPECT_THROW(worker.Drain(), std::domain_error);
  EXPECT_FALSE(went_on);
}

TEST(Worker, LimitsItsOwnThreadsAndNotTheHosts) {
  const int host_threads = at::get_num_threads();
  int worker_threads = 0;
  std::vector<std::thread::id> ids(64);
  Worker worker(1);
  worker.Post(0, [&] {
    worker_threads = at::get_num_threads();
    ParallelFor(ids.size(), [&](int i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      ids[i] = std::this_thread::get_id();
    });
  });
  worker.Drain();
  EXPECT_EQ(worker_threads, 1);
  EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), 1);
  EXPECT_EQ(at::get_num_threads(), host_threads);
}

}  // namespace
}  // namespace foodtrack
