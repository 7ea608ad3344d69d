#include <cmath>

#include "core/fail.h"
#include "foodtrack/mesh_repair.h"
#include "mesh/cgal.h"
#include "mesh/clean.h"
#include "mesh/compare.h"
#include "mesh/geometry.h"
#include "mesh/holes.h"
#include "mesh/orient.h"
#include "mesh/survey.h"
#include "mesh/topology.h"
#include "mesh/unite.h"

namespace foodtrack {
namespace {

// A curved sheet stays near 0.5 whatever cap it gets.
constexpr double kMinEnclosure = 0.54;
// A sheet's cap is as large as the sheet, which makes it half of the result.
constexpr double kMaxAddedArea = 0.475;
// Of thickness to width. A tortilla has 0.005, and a sheet of paper 0.0004.
constexpr double kMinThickness = 0.001;
// Shares of the volume. The first ends the search for a better solid; the second is the limit.
constexpr double kGoodDisagreement = 0.01;
constexpr double kMaxDisagreement = 0.05;
// Shares of the size. The offset adds under 0.2% to a compact solid.
constexpr double kWrapOffset = 1e-4;
constexpr std::array kWrapAlphas = {0.01, 0.03};

constexpr std::string_view kTooShallow =
    "it is flat or too shallow. Capture the object from more sides";

struct Refusal {
  RepairStatus status;
  std::string message;
};

[[noreturn]] void RefuseSheet(std::string_view why) {
  throw Refusal{RepairStatus::kSheet,
                fmt::format("the mesh is a sheet that encloses no volume: {}", why)};
}

void Clean(Mesh& mesh, RepairReport& report) {
  report.degenerate_triangles = Weld(mesh);
  report.sealed_vertices = SealCracks(mesh);
  if (report.sealed_vertices > 0) report.degenerate_triangles += Weld(mesh);
  report.duplicate_triangles = RemoveDuplicates(mesh);
  report.non_manifold_edges = CountEdges(mesh, [](Edge edge) { return edge.size() > 2; });
}

void RequireSurface(const Mesh& mesh) {
  const double area = Area(mesh);
  if (area == 0) RefuseSheet("its triangles have no area");
  std::vector<int> open_sides(mesh.triangles.size());
  ForEachEdge(mesh, [&](Edge edge) { open_sides[edge[0].triangle] += edge.size() == 1; });
  double loose_area = 0;
  for (std::size_t i = 0; i < open_sides.size(); ++i) {
    if (open_sides[i] == 3) loose_area += Area(mesh, mesh.triangles[i]);
  }
  if (loose_area > area / 2) {
    throw Refusal{RepairStatus::kLooseTriangles,
                  fmt::format("the mesh encloses no volume: {:.0f}% of it is loose triangles that "
                              "share no edge",
                              100 * loose_area / area)};
  }
}

void RequireEnclosure(const Mesh& surface, const Mesh& capped, const Survey& survey) {
  // Small holes leave no doubt, and the survey may find no point within a thin wall.
  if (Area(capped) > 1.2 * Area(surface) && survey.Enclosure(capped) < kMinEnclosure) {
    RefuseSheet(kTooShallow);
  }
}

void RequireThickness(const Solid& solid) {
  const double one_side = Area(solid.mesh) / 2;
  if (solid.volume <= kMinThickness * one_side * std::sqrt(one_side)) {
    RefuseSheet("its two sides lie on each other");
  }
}

std::optional<Solid> SolidifyExactly(const Mesh& capped, RepairReport& report) {
  report.self_intersecting = cgal::SelfIntersects(capped);
  if (!report.self_intersecting && IsClosedManifold(capped)) {
    Mesh outer = OuterSurface(capped);
    report.method = outer.triangles.size() < capped.triangles.size() ? RepairMethod::kUnited
                    : report.holes > 0                               ? RepairMethod::kFilled
                                                                     : RepairMethod::kNone;
    const double volume = SignedVolume(outer);
    return Solid{std::move(outer), volume, 1e-9 * Size(capped)};
  }
  report.method = RepairMethod::kUnited;
  return Unite(capped);
}

// Replaces `best` with a wrap that agrees better with the survey, if there is one. That helps with
// panels that have gaps between them: a cap on each leaves the space behind them all empty.
void TryWraps(const Mesh& surface, const Mesh& capped, const Survey& survey,
              std::optional<Solid>& best, RepairReport& report) {
  const double size = Size(surface);
  for (const double alpha : kWrapAlphas) {
    for (const Mesh* source : {&capped, &surface}) {
      if (best && report.disputed_volume_fraction <= kGoodDisagreement) return;
      Mesh wrap = cgal::Wrap(*source, alpha * size, kWrapOffset * size);
      const double disagreement = survey.Disagreement(wrap);
      if (best && disagreement >= report.disputed_volume_fraction) continue;
      const double volume = SignedVolume(wrap);
      best = {std::move(wrap), volume, 10 * kWrapOffset * size};
      report.method = RepairMethod::kWrapped;
      report.disputed_volume_fraction = disagreement;
    }
  }
}

Solid Solidify(const Mesh& surface, RepairReport& report) {
  Mesh capped = surface;
  report.holes = CapHoles(capped);
  std::optional<Survey> survey;  // Costly, and not needed for a closed surface that unites.
  if (report.holes > 0) RequireEnclosure(surface, capped, survey.emplace(surface));
  std::optional<Solid> solid = SolidifyExactly(capped, report);
  if (!solid && !survey) survey.emplace(surface);
  if (survey) {
    if (solid) report.disputed_volume_fraction = survey->Disagreement(solid->mesh);
    // A thin solid is the answer, unless the survey sees a far larger inside that it missed.
    if (solid && report.disputed_volume_fraction < 1) RequireThickness(*solid);
    TryWraps(surface, capped, *survey, solid, report);
  }
  if (report.disputed_volume_fraction > kMaxDisagreement) {
    throw Refusal{RepairStatus::kUnrepairable,
                  "the mesh has gaps that leave its inside uncertain: no closed surface was found "
                  "that agrees with it. Join its parts in a mesh editor"};
  }
  return std::move(*solid);
}

void Compare(const Mesh& surface, const Solid& solid, RepairReport& report) {
  if (report.holes > 0 || report.method == RepairMethod::kWrapped) {
    report.added_area_fraction = AddedAreaFraction(surface, solid.mesh, solid.tolerance);
  }
  if (report.added_area_fraction > kMaxAddedArea) RefuseSheet(kTooShallow);
  report.stray_area_fraction = StrayAreaFraction(surface, solid.mesh, solid.tolerance);
  // Otherwise a crumb beside a sheet would pass as the volume of the whole.
  if (report.stray_area_fraction > 0.5) {
    RefuseSheet(fmt::format("{:.0f}% of it bounds nothing. Cut away any table or backdrop",
                            100 * report.stray_area_fraction));
  }
}

Solid Repair(Mesh surface, RepairReport& report) {
  Clean(surface, report);
  RequireSurface(surface);
  report.flipped_triangles = OrientOutward(surface);
  Solid solid = Solidify(surface, report);
  RequireThickness(solid);
  if (report.method == RepairMethod::kNone) {
    solid.mesh = std::move(surface);
  } else {
    Compare(surface, solid, report);
    TransferColors(surface, solid.mesh);
  }
  report.shells = FindPatches(solid.mesh).triangles.size();
  return solid;
}

}  // namespace

RepairResult RepairMesh(const Mesh& mesh) {
  ValidateMesh(mesh);
  RepairResult result;
  try {
    Solid solid = Repair(mesh, result.report);
    result.status = RepairStatus::kOk;
    result.volume = solid.volume;
    result.mesh = std::move(solid.mesh);
  } catch (const Refusal& refusal) {
    result.status = refusal.status;
    result.message = refusal.message;
  } catch (const std::logic_error& error) {  // The base of CGAL's exceptions.
    Fail(ErrorCode::kInternal, "mesh repair failed: {}", error.what());
  }
  return result;
}

}  // namespace foodtrack
