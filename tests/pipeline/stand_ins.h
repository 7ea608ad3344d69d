#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "foodtrack/pipeline.h"
#include "synthetic/shot.h"

// Stages that do what a function says, and a recording held in memory.
namespace foodtrack {

class ClipSource final : public FrameSource {
 public:
  explicit ClipSource(synthetic::Clip clip) : clip_(std::move(clip)) {}
  std::optional<Frame> Next() override {
    return next_ < clip_.size() ? std::optional(clip_[next_++].frame) : std::nullopt;
  }
  std::optional<std::int64_t> ExpectedFrames() const override { return clip_.size(); }

 private:
  synthetic::Clip clip_;
  std::size_t next_ = 0;
};

using Change = std::function<Frame(Frame)>;

/// Gives each frame back changed, one call late.
template <typename Stage>
class LateRun final : public Stage::Run {
 public:
  explicit LateRun(Change change) : change_(std::move(change)) {}
  std::vector<Frame> Push(Frame frame) override {
    return std::exchange(held_, {change_(std::move(frame))});
  }
  std::vector<Frame> Finish() override { return std::move(held_); }

 private:
  Change change_;
  std::vector<Frame> held_;
};

struct SegmenterStandIn final : Segmenter {
  std::function<Frame(Frame, const Target&)> segment;
  std::unique_ptr<Run> Start(const Target& target) const override {
    return std::make_unique<LateRun<Segmenter>>(
        [this, target](Frame frame) { return segment(std::move(frame), target); });
  }
};

struct SuperResolverStandIn final : SuperResolver {
  Change resolve;
  std::unique_ptr<Run> Start() const override {
    return std::make_unique<LateRun<SuperResolver>>(resolve);
  }
};

struct TrackerStandIn final : PoseTracker {
  using Track = std::function<std::vector<Trajectory>(const std::vector<Frame>&)>;
  struct Collector final : Run {
    explicit Collector(Track track) : track(std::move(track)) {}
    void Push(const Frame& frame) override { crops.push_back(frame); }
    std::vector<Trajectory> Finish() override { return track(crops); }
    Track track;
    std::vector<Frame> crops;
  };

  Track track;
  std::unique_ptr<Run> Start() const override { return std::make_unique<Collector>(track); }
};

struct ReconstructorStandIn final : Reconstructor {
  Surface surface;
  Surface Reconstruct(const Trajectory&, std::span<const std::optional<DepthMap>>) const override {
    return surface;
  }
};

struct ScalerStandIn final : Scaler {
  std::optional<Scale> scale;
  std::optional<Scale> Estimate(const Trajectory&, const Mesh&, const KnownSizes&) const override {
    return scale;
  }
};

}  // namespace foodtrack
