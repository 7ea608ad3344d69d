#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "foodtrack/export.h"
#include "foodtrack/pipeline.h"

namespace foodtrack {

/// Counts of the inputs. The first two include those that the table held already.
struct BatchSummary {
  std::int64_t measured = 0;
  std::int64_t failed = 0;
  std::int64_t resumed = 0;  ///< Were in the table already.
};

/// Measures each recording that the CSV file `table` lacks, and adds its row as soon as it is done,
/// so that the same call goes on after any interruption. A recording that cannot be read or
/// measured gets a row with the cause. `options.on_log` is told of each one's start and outcome.
///
/// Throws `ErrorCode::kBadInput` if the table is not one of ours, is damaged, or was made with
/// other options, weights or another version; `kWriteFailed` if it cannot be written, or another
/// batch has it; and `kCancelled`. None of these changes its rows.
FOODTRACK_EXPORT BatchSummary MeasureBatch(const Pipeline& pipeline,
                                           std::span<const std::filesystem::path> inputs,
                                           const std::filesystem::path& table,
                                           const MeasureOptions& options = {});

}  // namespace foodtrack
