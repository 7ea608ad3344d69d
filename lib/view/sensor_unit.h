#pragma once

#include <vector>

#include "foodtrack/pose_tracker.h"

namespace foodtrack {

/// The logarithm of the metres in the tracker's unit, by each keyframe whose metric depth covers
/// enough of the tracker's points. Empty unless several do. Unlike a surface built from outlines,
/// points do not stand proud of flat faces.
std::vector<double> SensorUnitAtPoints(const Trajectory& trajectory);

}  // namespace foodtrack
