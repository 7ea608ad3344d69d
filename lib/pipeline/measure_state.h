#pragma once

#include "foodtrack/pipeline.h"
#include "pipeline/debug_folder.h"

namespace foodtrack {

/// Sets a status other than `kOk`, with its cause and advice.
void Refuse(Status status, Result& result);

/// Runs the stages after the tracker on one state of the shape. Sets the result's status, message,
/// hints and items.
void MeasureState(const Trajectory& trajectory, const Stages& stages, const MeasureOptions& options,
                  const DebugFolder& debug, Result& result);

}  // namespace foodtrack
