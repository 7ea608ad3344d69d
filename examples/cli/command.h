#pragma once

#include <CLI/App.hpp>
#include <filesystem>
#include <functional>

#include "foodtrack/models.h"

namespace foodtrack::cli {

enum ExitStatus { kDone = 0, kNotMeasured = 1, kBadInput = 2 };

/// One subcommand. `run` prints its result to standard output. It may throw `Error`, which `main`
/// reports, as JSON too.
struct Command {
  CLI::App* parser = nullptr;
  std::function<ExitStatus()> run;
};

// Each command lives in a file of its own, and is listed in main.cpp.
Command AddMeasureCommand(CLI::App& app);
Command AddBatchCommand(CLI::App& app);
Command AddCalibrateHandCommand(CLI::App& app);
Command AddDemoCommand(CLI::App& app);
Command AddVolumeCommand(CLI::App& app);
Command AddModelsCommand(CLI::App& app);

void AddJsonFlag(CLI::App& parser, bool& json);
void AddModelsOption(CLI::App& parser, ModelOptions& models);

/// Throws if the output that `option` names is the input, under any name.
void CheckIsNotInput(std::string_view option, const std::filesystem::path& output,
                     const std::filesystem::path& input);

}  // namespace foodtrack::cli
