#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "foodtrack/export.h"
#include "foodtrack/hand_profile.h"
#include "foodtrack/mesh.h"
#include "foodtrack/pose_tracker.h"

namespace foodtrack {

/// One opinion about real size.
struct ScaleEvidence {
  /// The default scaler gives "known_length", "sensor_depth", "hand_profile", "hand_length" or
  /// "average_hand".
  std::string source;
  double meters_per_unit = 0;
  double sigma = 0;  ///< The standard deviation of its logarithm: 0.01 is about 1% of length.
};

struct Scale {
  double meters_per_unit = 0;
  double sigma = 0;
  std::string source;  ///< That of the evidence with the most weight.
  std::vector<ScaleEvidence> evidence;
  bool conflict = false;  ///< The evidence disagrees beyond its doubt, so `sigma` was widened.
};

/// What the user knows about size.
struct FOODTRACK_EXPORT KnownSizes {
  std::optional<double> length_mm;          ///< The longest straight distance across the food.
  std::optional<double> hand_length_mm;     ///< From the wrist crease to the middle finger's tip.
  std::optional<HandProfile> hand_profile;  ///< In place of `hand_length_mm`.
  void Validate() const;                    ///< Throws, naming the field and its unit.
};

/// Finds the real length of the tracker's unit. Immutable and thread-safe.
class FOODTRACK_EXPORT Scaler {
 public:
  virtual ~Scaler() = default;
  /// Nothing if there is no evidence of size. `mesh` is closed, and in the tracker's units.
  virtual std::optional<Scale> Estimate(const Trajectory& trajectory, const Mesh& mesh,
                                        const KnownSizes& known) const = 0;
};

/// Fuses a known length, sensor depth and the hand as a ruler.
FOODTRACK_EXPORT std::shared_ptr<Scaler> CreateScaler();

/// Weighs any list of evidence by its doubt, and tests it for conflict. Nothing for an empty list.
FOODTRACK_EXPORT std::optional<Scale> FuseScale(std::span<const ScaleEvidence> evidence);

}  // namespace foodtrack
