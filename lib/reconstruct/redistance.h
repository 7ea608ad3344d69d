#pragma once

#include "view/hull.h"

namespace foodtrack {

/// Replaces the values with signed distances to their zero level, which stays where it is.
void Redistance(Grid& field);

}  // namespace foodtrack
