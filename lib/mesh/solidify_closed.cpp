#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mesh/geometry.h"
#include "mesh/repair.h"
#include "mesh/topology.h"
#include "mesh/winding.h"

namespace foodtrack {
namespace {

constexpr int kSamples = 2000;

[[noreturn]] void RefuseForLackOfCgal(std::string_view fault) {
  throw Refusal{
      RepairStatus::kUnrepairable,
      fmt::format("the mesh {}, and this build of FoodTrack has no CGAL to repair it with", fault)};
}

// On a solid's surface the winding number is midway between 0 and 1. It is not on a part that lies
// within another or faces inward, which would add the wrong volume. Samples are even in area.
bool BoundsASolid(const Mesh& closed) {
  const WindingNumber winding(closed);
  const double step = Area(closed) / kSamples;
  double unsampled = step / 2;
  for (const Triangle& triangle : closed.triangles) {
    unsampled += Area(closed, triangle);
    if (unsampled < step) continue;
    unsampled = std::fmod(unsampled, step);
    if (std::abs(winding.At(Centroid(closed, triangle), triangle) - 0.5) > 0.5) return false;
  }
  return true;
}

}  // namespace

Solid SolidifyClosed(Mesh surface, RepairReport& report) {
  if (!IsClosedManifold(surface)) RefuseForLackOfCgal("is open, pinched or wound inconsistently");
  if (SignedVolume(surface) < 0) {
    std::ranges::for_each(surface.triangles, Flip);
    report.flipped_triangles = surface.triangles.size();
  }
  const double volume = SignedVolume(surface);
  Solid solid{std::move(surface), volume};
  RequireThickness(solid);
  if (!BoundsASolid(solid.mesh)) RefuseForLackOfCgal("has parts that overlap or face inward");
  return solid;
}

}  // namespace foodtrack
