#pragma once

#include "foodtrack/foodtrack_c.h"
#include "foodtrack/pipeline.h"

// Null options give the defaults.
namespace foodtrack::capi {

HandProfile From(const ft_hand_profile* profile);
KnownSizes From(const ft_known_sizes* known);
Target From(const ft_target* target);
ModelOptions From(const ft_model_options* options);
MeasureOptions From(const ft_measure_options* options);

ft_hand_profile ViewOf(const HandProfile& profile);

}  // namespace foodtrack::capi
