#include "scale/known_hand.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/fail.h"
#include "foodtrack/result.h"
#include "scale/hand_ruler.h"

namespace foodtrack {
namespace {

// Adults' hand length in the ANSUR II survey.
constexpr double kAverageHandMm = 187;
constexpr double kAverageHandSigma = 12.0 / 187;
constexpr double kHandErrorMm = 2;  // The wrist crease is a vague mark.

}  // namespace

KnownHand ExpectedHand(const KnownSizes& known) {
  if (const auto& profile = known.hand_profile) {
    // One ruler misreads one hand alike in every clip. Two rulers each have an error of their own.
    const double between_rulers =
        profile->ruler == kRulerVersion ? 0 : std::numbers::sqrt2 * kRulerFactorSigma;
    return {"hand_profile", profile->hand_length_mm, std::hypot(profile->sigma, between_rulers)};
  }
  if (const auto& length_mm = known.hand_length_mm) {
    return {"hand_length", *length_mm, std::hypot(kHandErrorMm / *length_mm, kRulerFactorSigma)};
  }
  return {"average_hand", kAverageHandMm, std::hypot(kAverageHandSigma, kRulerFactorSigma)};
}

HandProfile CalibrateHand(const Result& result) {
  if (result.status != Status::kOk || result.items.empty()) {
    Fail(ErrorCode::kBadInput, "a hand cannot be calibrated from a measurement that failed ({})",
         ToString(result.status));
  }
  const KnownHand expected = ExpectedHand(result.provenance.known);
  std::optional<ScaleEvidence> by_hand;
  std::vector<ScaleEvidence> others;
  for (const ScaleEvidence& piece : result.items.front().scale.evidence) {
    if (piece.source == expected.source) {
      by_hand = piece;
    } else {
      others.push_back(piece);
    }
  }
  const std::optional<Scale> scale = FuseScale(others);
  if (!scale) {
    Fail(ErrorCode::kBadInput, "calibrating a hand needs the object's length_mm, or sensor depth");
  }
  if (scale->conflict) {
    Fail(ErrorCode::kBadInput,
         "the sources of the object's size disagree; check its length, and the unit");
  }
  if (!by_hand) {
    Fail(ErrorCode::kBadInput,
         "no gripping hand was seen well enough; keep the whole hand in view, wrist included");
  }
  // Taking the expected hand out of the evidence leaves what this clip alone says.
  const double reading_variance =
      std::max(0.0, by_hand->sigma * by_hand->sigma - expected.sigma * expected.sigma);
  const HandProfile profile{expected.length_mm * scale->meters_per_unit / by_hand->meters_per_unit,
                            std::sqrt(reading_variance + scale->sigma * scale->sigma),
                            kRulerVersion};
  try {
    profile.Validate();
  } catch (const Error& error) {
    Fail(ErrorCode::kBadInput, "{}; check the object's length, and the unit", error.what());
  }
  return profile;
}

}  // namespace foodtrack
