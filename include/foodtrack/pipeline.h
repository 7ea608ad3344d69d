#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "foodtrack/depth_estimator.h"
#include "foodtrack/export.h"
#include "foodtrack/frame_source.h"
#include "foodtrack/hand_detector.h"
#include "foodtrack/models.h"
#include "foodtrack/pose_tracker.h"
#include "foodtrack/progress.h"
#include "foodtrack/reconstructor.h"
#include "foodtrack/result.h"
#include "foodtrack/scaler.h"
#include "foodtrack/segmenter.h"
#include "foodtrack/super_resolver.h"

namespace foodtrack {

static_assert(alignof(Rigid3d) == 16,
              "Eigen's layout differs from the library's: define EIGEN_MAX_ALIGN_BYTES=16");

/// The stages, in the order that data flows through them. Any may be replaced.
struct Stages {
  std::shared_ptr<const HandDetector> hand_detector;    ///< Optional.
  std::shared_ptr<const Segmenter> segmenter;           ///< Optional if frames bring masks.
  std::shared_ptr<const SuperResolver> super_resolver;  ///< Optional.
  std::shared_ptr<const DepthEstimator> unposed_depth;  ///< Optional; sets each frame's depth.
  std::shared_ptr<const PoseTracker> pose_tracker;
  std::shared_ptr<const DepthEstimator> posed_depth;  ///< Optional.
  std::shared_ptr<const Reconstructor> reconstructor;
  std::shared_ptr<const Scaler> scaler;
  std::map<std::string, std::string> weights;  ///< For `Provenance::weights`.
};

/// The default of every stage. Loads the networks, downloading weights on first use.
FOODTRACK_EXPORT Stages DefaultStages(const ModelOptions& models = {});

struct FOODTRACK_EXPORT MeasureOptions {
  std::optional<double> focal_px;  ///< Replaces the recording's own.
  KnownSizes known;
  Target target;
  /// Saves masks, tracks and the mesh drawn over keyframes here.
  std::optional<std::filesystem::path> debug_folder;
  /// For a camera: `Run::Push` never waits, and drops a frame when the stages are too far behind.
  /// The result then depends on timing.
  bool live = false;
  ProgressCallback on_progress;
  LogCallback on_log;
  void Validate() const;  ///< Throws, naming the field.
};

/// How a clip is going, to show to the person who films it.
struct Guidance {
  /// The share of the food's sides that have faced the camera, from 0 to 1. It lags the last frame,
  /// and can fall when the food is lost.
  double coverage = 0;
  std::string hint;  ///< Such as "Turn the food to show its underside", as the camera sees it.
  std::int64_t frames_dropped = 0;
};

/// Composes stages into a measurement. Immutable: one pipeline serves many clips and threads.
class FOODTRACK_EXPORT Pipeline {
 public:
  /// One clip, fed frame by frame from one thread at a time. The stages work side by side on the
  /// run's own threads, so what one throws may come out of a later call. Destroying a run stops
  /// them.
  class FOODTRACK_EXPORT Run {
   public:
    virtual ~Run() = default;
    /// Takes frames in order of time. Waits while the stages are behind, and keeps the pixels
    /// until they are done with them.
    virtual void Push(Frame frame) = 0;
    virtual Guidance Guide() const = 0;
    /// Ends the clip. Call it once.
    virtual Result Finish() = 0;
  };

  explicit Pipeline(Stages stages);

  std::unique_ptr<Run> Start(const MeasureOptions& options = {}) const;

  /// Pushes every frame of the recording, and finishes.
  Result Measure(FrameSource& recording, const MeasureOptions& options = {}) const;

  /// What a result made with these options will say about its making.
  Provenance Describe(const MeasureOptions& options) const;

 private:
  Stages stages_;
};

/// Sets how many cores to keep busy, for the whole process: it is libtorch's and OpenCV's setting
/// too. With 1, a run that is not live starts no thread.
FOODTRACK_EXPORT void SetThreadCount(int threads);

}  // namespace foodtrack
