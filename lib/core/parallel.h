#pragma once

#include <opencv2/core.hpp>
#include <opencv2/core/utility.hpp>

namespace foodtrack {

/// Keeps OpenCV off Intel's IPP on this thread while it lives. On other makers' processors IPP asks
/// for the CPU's identity in every call, which in a virtual machine doubles the time of a stage.
class WithoutIpp {
 public:
  WithoutIpp() { cv::ipp::setUseIPP(false); }
  ~WithoutIpp() { cv::ipp::setUseIPP(was_on_); }
  WithoutIpp(const WithoutIpp&) = delete;
  WithoutIpp& operator=(const WithoutIpp&) = delete;

 private:
  bool was_on_ = cv::ipp::useIPP();
};

/// Calls `work(i)` for each i below `count`, on OpenCV's threads.
template <typename Work>
void ParallelFor(std::size_t count, const Work& work) {
  cv::parallel_for_(cv::Range(0, static_cast<int>(count)), [&](const cv::Range& range) {
    const WithoutIpp without_ipp;
    for (int i = range.start; i < range.end; ++i) work(i);
  });
}

}  // namespace foodtrack
