#include "hands/palm_detector.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

namespace foodtrack::hands {
namespace {

// The sizes, thresholds and factors are those of MediaPipe's graphs palm_detection_cpu and
// palm_detection_detection_to_roi.
constexpr int kInputSize = 192;
constexpr Eigen::Index kOffsetsPerAnchor = 18;
constexpr float kSamePalmOverlap = 0.3F;

/// In the network's input. Its columns are the box's centre, its size, the wrist, the base of the
/// index finger and the base of the middle finger.
using Shape = Eigen::Matrix<float, 2, 5>;
enum Column { kCentre = 0, kSize = 1, kWrist = 2, kMiddleKnuckle = 4 };

struct Candidate {
  Shape shape;
  float score = 0;
};

/// The point that each row of the output is measured from.
std::vector<Eigen::Vector2f> MakeAnchors() {
  std::vector<Eigen::Vector2f> anchors;
  for (const auto& [stride, per_cell] : {std::pair(8, 2), std::pair(16, 6)}) {
    for (int y = stride / 2; y < kInputSize; y += stride) {
      for (int x = stride / 2; x < kInputSize; x += stride) {
        anchors.insert(anchors.end(), per_cell, Eigen::Vector2f(x, y));
      }
    }
  }
  return anchors;
}

/// `offsets` is [anchors, kOffsetsPerAnchor] and `logits` [anchors].
std::vector<Candidate> Decode(const Eigen::VectorXf& offsets, const Eigen::VectorXf& logits) {
  static const std::vector<Eigen::Vector2f> anchors = MakeAnchors();
  std::vector<Candidate> candidates;
  for (int i = 0; i < std::ssize(anchors); ++i) {
    const float logit = logits[i];
    if (logit < 0) continue;
    Shape shape = Shape::Map(&offsets[i * kOffsetsPerAnchor]).colwise() + anchors[i];
    shape.col(kSize) -= anchors[i];
    if (shape.col(kSize).minCoeff() > 0) candidates.push_back({shape, 1 / (1 + std::exp(-logit))});
  }
  return candidates;
}

Eigen::AlignedBox2f BoxOf(const Shape& shape) {
  return {shape.col(kCentre) - shape.col(kSize) / 2, shape.col(kCentre) + shape.col(kSize) / 2};
}

float IntersectionOverUnion(const Eigen::AlignedBox2f& a, const Eigen::AlignedBox2f& b) {
  const float shared = a.intersects(b) ? a.intersection(b).volume() : 0;
  return shared / (a.volume() + b.volume() - shared);
}

/// Many anchors see each palm, and their weighted mean is steadier than the best of them.
std::vector<Shape> Merge(std::vector<Candidate> candidates) {
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  std::vector<Shape> merged;
  while (!candidates.empty()) {
    const Eigen::AlignedBox2f best = BoxOf(candidates.front().shape);
    Shape sum = candidates.front().score * candidates.front().shape;
    float weight = candidates.front().score;
    std::vector<Candidate> others;
    for (const Candidate& candidate : std::span(candidates).subspan(1)) {
      if (IntersectionOverUnion(best, BoxOf(candidate.shape)) > kSamePalmOverlap) {
        sum += candidate.score * candidate.shape;
        weight += candidate.score;
      } else {
        others.push_back(candidate);
      }
    }
    merged.emplace_back(sum / weight);
    candidates = std::move(others);
  }
  return merged;
}

Palm ToPalm(const Shape& shape, const Region& window) {
  const Eigen::Affine2f image_from_input = window.ImageFromInput(kInputSize);
  const Eigen::Vector2f centre_px = image_from_input * shape.col(kCentre);
  const Eigen::Vector2f size_px = shape.col(kSize) * window.side_px / kInputSize;
  const Eigen::Vector2f up =
      (image_from_input.linear() * (shape.col(kMiddleKnuckle) - shape.col(kWrist))).normalized();
  return {.centre_px = centre_px,
          .size_px = size_px.maxCoeff(),
          .hand = {centre_px + 0.5F * size_px.y() * up, 2.6F * size_px.maxCoeff(), AngleOfUp(up)}};
}

}  // namespace

PalmDetector::PalmDetector(const std::filesystem::path& weights)
    : network_(weights, kInputSize, cv::BORDER_CONSTANT) {}

std::vector<Palm> PalmDetector::Detect(const RgbImage& image, const Region& window) const {
  const std::vector<Eigen::VectorXf> outputs =
      network_.Run(image, window, {"Identity", "Identity_1"});
  std::vector<Palm> palms;
  for (const Shape& shape : Merge(Decode(outputs[0], outputs[1]))) {
    palms.push_back(ToPalm(shape, window));
  }
  return palms;
}

}  // namespace foodtrack::hands
