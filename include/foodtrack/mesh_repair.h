#pragma once

#include <optional>
#include <string>

#include "foodtrack/export.h"
#include "foodtrack/mesh.h"

namespace foodtrack {

/// What repair changed.
struct RepairReport {
  double added_area_fraction = 0;  ///< The share of the result's surface that the input lacked.
};

struct RepairResult {
  std::string message;           ///< Why it was refused.
  std::optional<double> volume;  ///< In the mesh's own unit, cubed. Absent if it was refused.
  Mesh mesh;                     ///< Closed, outward and free of intersections; keeps colours.
  RepairReport report;
};

/// Turns any triangle soup into a solid and takes its volume. Overlapping parts count once.
FOODTRACK_EXPORT RepairResult RepairMesh(const Mesh& mesh);

}  // namespace foodtrack
