#include <cmath>
#include <nlohmann/json.hpp>

#include "foodtrack/mesh_repair.h"

namespace foodtrack {

std::string_view ToString(RepairStatus status) {
  switch (status) {
    case RepairStatus::kOk:
      return "ok";
    case RepairStatus::kSheet:
      return "sheet";
    case RepairStatus::kLooseTriangles:
      return "loose_triangles";
    case RepairStatus::kUnrepairable:
      break;
  }
  return "unrepairable";
}

std::string_view ToString(RepairMethod method) {
  switch (method) {
    case RepairMethod::kFilled:
      return "filled";
    case RepairMethod::kUnited:
      return "united";
    case RepairMethod::kWrapped:
      return "wrapped";
    case RepairMethod::kNone:
      break;
  }
  return "none";
}

std::optional<double> VolumeMl(const RepairResult& result, double meters_per_unit) {
  if (!result.volume) return std::nullopt;
  return *result.volume * std::pow(100 * meters_per_unit, 3);
}

std::string ToJson(const RepairResult& result, double meters_per_unit) {
  using Json = nlohmann::ordered_json;
  const RepairReport& report = result.report;
  return Json{{"format_version", 1},
              {"status", ToString(result.status)},
              {"message", result.message},
              {"volume_ml", VolumeMl(result, meters_per_unit)},
              {"repair",
               {{"method", ToString(report.method)},
                {"sealed_vertices", report.sealed_vertices},
                {"degenerate_triangles", report.degenerate_triangles},
                {"duplicate_triangles", report.duplicate_triangles},
                {"flipped_triangles", report.flipped_triangles},
                {"non_manifold_edges", report.non_manifold_edges},
                {"holes", report.holes},
                {"self_intersecting", report.self_intersecting},
                {"shells", report.shells},
                {"added_area_fraction", report.added_area_fraction},
                {"stray_area_fraction", report.stray_area_fraction},
                {"disputed_volume_fraction", report.disputed_volume_fraction}}}}
      .dump(2);
}

}  // namespace foodtrack
