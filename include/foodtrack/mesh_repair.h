#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "foodtrack/export.h"
#include "foodtrack/mesh.h"

namespace foodtrack {

enum class RepairStatus {
  kOk,
  kSheet,           ///< A surface that encloses nothing: flat, doubled or too shallow.
  kLooseTriangles,  ///< Triangles that do not join into a surface.
  kUnrepairable,    ///< No solid was found that fits the surface.
};

/// The furthest that repair had to go.
enum class RepairMethod {
  kNone,     ///< The surface was closed. It may have been welded or turned outward.
  kFilled,   ///< Holes were capped.
  kUnited,   ///< Crossing or touching parts were cut and joined, after any holes were capped.
  kWrapped,  ///< A new, tight surface was laid around the input. It reads slightly high.
};

/// The names that JSON output uses, such as "loose_triangles" and "filled".
FOODTRACK_EXPORT std::string_view ToString(RepairStatus status);
FOODTRACK_EXPORT std::string_view ToString(RepairMethod method);

/// What repair found and changed. After a refusal it holds what was found until then.
struct RepairReport {
  RepairMethod method = RepairMethod::kNone;
  int sealed_vertices = 0;       ///< Moved onto a neighbour to close a hairline crack.
  int degenerate_triangles = 0;  ///< Removed, because two of their corners coincide.
  int duplicate_triangles = 0;   ///< Removed.
  int flipped_triangles = 0;
  int non_manifold_edges = 0;  ///< Edges of more than two triangles.
  int holes = 0;
  bool self_intersecting = false;  ///< Once its holes were capped.
  int shells = 0;                  ///< The result's separate surfaces, those of cavities included.
  double added_area_fraction = 0;  ///< The share of the result's surface that the input lacked.
  double stray_area_fraction = 0;  ///< The share of the input that lay outside the solid.
  /// The volume that the result fills or leaves out against the input's evidence, over its own.
  double disputed_volume_fraction = 0;
};

struct RepairResult {
  RepairStatus status = RepairStatus::kUnrepairable;
  std::string message;           ///< Why it was refused.
  std::optional<double> volume;  ///< In the mesh's own unit, cubed. Absent if it was refused.
  Mesh mesh;                     ///< Closed, outward and free of intersections; keeps colours.
  RepairReport report;
};

/// Throws `ErrorCode::kBadInput` if there are no triangles, an index is out of range or a
/// coordinate is not finite.
FOODTRACK_EXPORT void ValidateMesh(const Mesh& mesh);

/// Turns any triangle soup into a solid and takes its volume. Overlapping parts count once. A mesh
/// that is a solid already comes back unchanged. A build without CGAL refuses any other. Throws as
/// `ValidateMesh` does. Thread-safe.
FOODTRACK_EXPORT RepairResult RepairMesh(const Mesh& mesh);

/// The volume of a mesh whose unit is that many metres. Absent if it was refused.
FOODTRACK_EXPORT std::optional<double> VolumeMl(const RepairResult& result, double meters_per_unit);

/// The object that `foodtrack volume --json` prints.
FOODTRACK_EXPORT std::string ToJson(const RepairResult& result, double meters_per_unit);

}  // namespace foodtrack
