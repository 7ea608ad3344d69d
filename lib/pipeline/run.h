#pragma once

#include <memory>

#include "foodtrack/pipeline.h"

namespace foodtrack {

Provenance Describe(const Stages& stages, const MeasureOptions& options);

/// Takes stages and options that were checked.
std::unique_ptr<Pipeline::Run> StartRun(const Stages& stages, const MeasureOptions& options);

}  // namespace foodtrack
