#include <fmt/format.h>

#include "mesh/cgal.h"
#include "mesh/compare.h"
#include "mesh/geometry.h"
#include "mesh/holes.h"
#include "mesh/orient.h"
#include "mesh/repair.h"
#include "mesh/survey.h"
#include "mesh/topology.h"
#include "mesh/unite.h"

namespace foodtrack {
namespace {

// A curved sheet stays near 0.5 whatever cap it gets.
constexpr double kMinEnclosure = 0.54;
// A sheet's cap is as large as the sheet, which makes it half of the result.
constexpr double kMaxAddedArea = 0.475;
// Shares of the volume. The first ends the search for a better solid; the second is the limit.
constexpr double kGoodDisagreement = 0.01;
constexpr double kMaxDisagreement = 0.05;
// Shares of the size. The offset adds under 0.2% to a compact solid.
constexpr double kWrapOffset = 1e-4;
constexpr std::array kWrapAlphas = {0.01, 0.03};

constexpr std::string_view kTooShallow =
    "it is flat or too shallow. Capture the object from more sides";

void RequireEnclosure(const Mesh& surface, const Mesh& capped, const Survey& survey) {
  // Small holes leave no doubt, and the survey may find no point within a thin wall.
  if (Area(capped) > 1.2 * Area(surface) && survey.Enclosure(capped) < kMinEnclosure) {
    RefuseSheet(kTooShallow);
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

Solid FindSolid(const Mesh& surface, RepairReport& report) {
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

}  // namespace

Solid SolidifyAny(Mesh surface, RepairReport& report) {
  report.flipped_triangles = OrientOutward(surface);
  Solid solid = FindSolid(surface, report);
  RequireThickness(solid);
  if (report.method == RepairMethod::kNone) {
    solid.mesh = std::move(surface);
  } else {
    Compare(surface, solid, report);
    TransferColors(surface, solid.mesh);
  }
  return solid;
}

}  // namespace foodtrack
