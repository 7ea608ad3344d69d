#include "core/silence.h"

#include <glog/logging.h>

#include <mutex>
#include <opencv2/core/utils/logger.hpp>

namespace foodtrack {

void SilenceDependencies() {
  static std::once_flag once;
  std::call_once(once, [] {
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    // `ceres::SILENT` does not cover a step that fails or a residual that is not finite.
    if (!google::IsGoogleLoggingInitialized()) FLAGS_minloglevel = google::GLOG_FATAL;
  });
}

}  // namespace foodtrack
