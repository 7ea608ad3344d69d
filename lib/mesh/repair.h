#pragma once

#include <string>
#include <string_view>

#include "foodtrack/mesh_repair.h"
#include "mesh/unite.h"

namespace foodtrack {

/// Thrown by a step of repair, and becomes its result.
struct Refusal {
  RepairStatus status;
  std::string message;
};

[[noreturn]] void RefuseSheet(std::string_view why);
void RequireThickness(const Solid& solid);

/// Makes a solid of a welded surface, or throws a `Refusal`.
using Solidify = Solid (*)(Mesh surface, RepairReport& report);

/// Orients, caps, unites and wraps. Needs CGAL.
Solid SolidifyAny(Mesh surface, RepairReport& report);

/// Takes only a surface that bounds a solid already, as the reconstructor's does.
Solid SolidifyClosed(Mesh surface, RepairReport& report);

RepairResult RepairWith(Solidify solidify, const Mesh& mesh);

}  // namespace foodtrack
