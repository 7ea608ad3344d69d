#pragma once

#include "view/hull.h"

namespace foodtrack {

/// Makes the field's negative region one piece, clear of the box's faces and without sealed
/// cavities, which no camera could have seen. Large pieces, such as the two ends of a food held in
/// a fist, are joined through the space that `hull` allows; the rest go. The grids must match.
void KeepSolid(const Grid& hull, Grid& field);

}  // namespace foodtrack
