#include "foodtrack/scaler.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/parallel.h"
#include "scale/hand_ruler.h"
#include "scale/known_hand.h"
#include "scale/length.h"
#include "view/pixels.h"
#include "view/sensor_unit.h"
#include "view/statistics.h"
#include "view/surface.h"

namespace foodtrack {
namespace {

constexpr double kRulerErrorMm = 1;        // Of a length that a person measured.
constexpr double kSensorBiasSigma = 0.01;  // What no number of frames averages out.

ScaleEvidence FromLength(const Trajectory& trajectory, const Mesh& mesh, double length_mm) {
  const Length length = MeasureLength(trajectory, mesh);
  return {"known_length", length_mm / 1000 / length.value,
          std::hypot(kRulerErrorMm / length_mm, length.sigma)};
}

std::vector<double> SensorUnitAtSurface(const Trajectory& trajectory, const Mesh& mesh) {
  std::vector<double> by_frame;
  for (const Keyframe& keyframe : trajectory.keyframes) {
    const std::optional<DepthMap>& map = keyframe.frame.depth;
    if (!map || map->unit != DepthUnit::kMeters || !keyframe.cam_from_object) continue;
    const cv::Mat rendered = RenderDepth(mesh, map->camera, *keyframe.cam_from_object);
    std::vector<double> ratios;
    for (int y = 0; y < rendered.rows; ++y) {
      for (int x = 0; x < rendered.cols; ++x) {
        const double ratio = map->depth.at(x, y) / rendered.at<float>(y, x);
        if (ratio > 0) ratios.push_back(std::log(ratio));
      }
    }
    if (ratios.size() >= 10) by_frame.push_back(Median(std::move(ratios)));
  }
  return by_frame;
}

std::optional<ScaleEvidence> FromSensor(const Trajectory& trajectory, const Mesh& mesh) {
  std::vector<double> by_frame = SensorUnitAtPoints(trajectory);
  if (by_frame.empty()) by_frame = SensorUnitAtSurface(trajectory, mesh);
  if (by_frame.size() < 3) return std::nullopt;
  // Neighbouring frames share their errors, so only about every fifth counts.
  const double scatter = RobustSigma(by_frame) / std::sqrt(1 + by_frame.size() / 5.0);
  return ScaleEvidence{"sensor_depth", std::exp(Median(by_frame)),
                       std::hypot(scatter, kSensorBiasSigma)};
}

std::optional<ScaleEvidence> FromHand(const Trajectory& trajectory, const Mesh& mesh,
                                      const KnownSizes& known) {
  const std::optional<Length> hand = MeasureHand(trajectory, mesh);
  if (!hand) return std::nullopt;
  const KnownHand expected = ExpectedHand(known);
  return ScaleEvidence{expected.source, expected.length_mm / 1000 / hand->value,
                       std::hypot(hand->sigma, expected.sigma)};
}

class EvidenceScaler final : public Scaler {
 public:
  std::optional<Scale> Estimate(const Trajectory& trajectory, const Mesh& mesh,
                                const KnownSizes& known) const override {
    const WithoutIpp without_ipp;
    known.Validate();
    if (mesh.triangles.empty()) Fail(ErrorCode::kBadInput, "the mesh to scale is empty");
    std::vector<ScaleEvidence> evidence;
    if (known.length_mm) evidence.push_back(FromLength(trajectory, mesh, *known.length_mm));
    for (auto piece : {FromSensor(trajectory, mesh), FromHand(trajectory, mesh, known)}) {
      if (piece) evidence.push_back(*std::move(piece));
    }
    return FuseScale(evidence);
  }
};

void CheckLength(const char* name, std::optional<double> length_mm, double low, double high) {
  if (length_mm && !(*length_mm >= low && *length_mm <= high)) {
    Fail(ErrorCode::kBadInput, "{} is {:g}, but must be from {:g} to {:g} millimetres", name,
         *length_mm, low, high);
  }
}

}  // namespace

void KnownSizes::Validate() const {
  CheckLength("length_mm", length_mm, 10, 1000);
  CheckLength("hand_length_mm", hand_length_mm, 80, 280);
  if (hand_profile) hand_profile->Validate();
  if (hand_profile && hand_length_mm) {
    Fail(ErrorCode::kBadInput, "give hand_length_mm or a hand_profile, not both");
  }
}

std::shared_ptr<Scaler> CreateScaler() { return std::make_shared<EvidenceScaler>(); }

}  // namespace foodtrack
