#pragma once

#include "foodtrack/foodtrack_c.h"
#include "foodtrack/mesh.h"

namespace foodtrack::capi {

/// A copy, not yet validated.
Mesh From(const ft_mesh* mesh);
ft_mesh ViewOf(const Mesh& mesh);

}  // namespace foodtrack::capi
