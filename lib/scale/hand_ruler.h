#pragma once

#include <optional>

#include "foodtrack/mesh.h"
#include "foodtrack/pose_tracker.h"
#include "scale/length.h"

namespace foodtrack {

/// Stored in hand profiles. Raise it in any release that reads the same hand differently.
inline constexpr int kRulerVersion = 1;
/// How far the ruler may misread one person's hand in every clip, as a logarithm.
inline constexpr double kRulerFactorSigma = 0.03;

/// The length of the hands that hold the food, from the wrist crease to the middle finger's tip.
/// Its sigma leaves out `kRulerFactorSigma`. Nothing if too few keyframes show a grip.
std::optional<Length> MeasureHand(const Trajectory& trajectory, const Mesh& mesh);

}  // namespace foodtrack
