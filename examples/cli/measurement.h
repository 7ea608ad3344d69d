#pragma once

#include <filesystem>
#include <optional>

#include "command.h"
#include "foodtrack/pipeline.h"

namespace foodtrack::cli {

/// What `measure`, `calibrate-hand` and `demo` share.
struct Measurement {
  std::filesystem::path input;
  MeasureOptions options;
  ModelOptions models;
  std::optional<int> threads;
  std::optional<std::filesystem::path> mesh;
  bool json = false;
};

/// The length of the thing held, and the lens.
void AddKnownOptions(CLI::App& parser, MeasureOptions& options);
void AddHandOptions(CLI::App& parser, KnownSizes& known);

/// The input, and what is known about it: the length, the lens and the target.
void AddRecordingOptions(CLI::App& parser, Measurement& measurement);

/// The models, the device and the threads.
void AddMachineOptions(CLI::App& parser, Measurement& measurement);

/// The options that do not depend on the recording: outputs, models and machine.
void AddSharedOptions(CLI::App& parser, Measurement& measurement);

/// Checks all that is quick to check, and only then loads the models, measures and saves the mesh.
Result Measure(const Measurement& measurement);

/// Prints the result, for a person or as JSON.
ExitStatus Print(const Result& result, const Measurement& measurement);

}  // namespace foodtrack::cli
