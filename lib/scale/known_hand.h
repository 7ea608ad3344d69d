#pragma once

#include "foodtrack/scaler.h"

namespace foodtrack {

/// The length that the ruler is expected to read for the hand in a clip.
struct KnownHand {
  const char* source = "";  ///< As in `ScaleEvidence`.
  double length_mm = 0;
  double sigma = 0;  ///< Of its logarithm, without the doubt of the clip's own reading.
};

/// From a profile, a given length, or else the average adult.
KnownHand ExpectedHand(const KnownSizes& known);

}  // namespace foodtrack
