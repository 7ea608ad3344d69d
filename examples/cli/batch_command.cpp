#include <fmt/format.h>

#include <memory>

#include "command.h"
#include "foodtrack/batch.h"
#include "measurement.h"
#include "progress_display.h"

namespace foodtrack::cli {
namespace {

struct Arguments {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path table;
  Measurement shared;
};

BatchSummary MeasureAll(const Arguments& arguments) {
  ModelOptions models = arguments.shared.models;
  MeasureOptions options = arguments.shared.options;
  options.Validate();
  if (arguments.shared.threads) SetThreadCount(*arguments.shared.threads);
  ProgressDisplay display;
  models.on_progress = options.on_progress = display.Callback();
  options.on_log = [&display](std::string_view line) { display.Note(line); };
  return MeasureBatch(Pipeline(DefaultStages(models)), arguments.inputs, arguments.table, options);
}

ExitStatus Run(const Arguments& arguments) {
  const BatchSummary summary = MeasureAll(arguments);
  fmt::print("{}: {} measured, {} without a volume", arguments.table.string(), summary.measured,
             summary.failed);
  if (summary.resumed > 0) fmt::print(" ({} of all these from an earlier run)", summary.resumed);
  fmt::print("\n");
  return summary.failed == 0 ? kDone : kNotMeasured;
}

}  // namespace

Command AddBatchCommand(CLI::App& app) {
  CLI::App& parser = *app.add_subcommand("batch", "Measure many recordings into one table");
  const auto arguments = std::make_shared<Arguments>();
  parser.add_option("INPUTS", arguments->inputs, "Videos, or Stray Scanner folders")
      ->required()
      ->type_name("");
  parser.add_option("--out", arguments->table, "The CSV file. Recordings that it has are skipped.")
      ->required()
      ->type_name("FILE");
  AddKnownOptions(parser, arguments->shared.options);
  AddHandOptions(parser, arguments->shared.options.known);
  AddMachineOptions(parser, arguments->shared);
  return {&parser, [arguments] { return Run(*arguments); }};
}

}  // namespace foodtrack::cli
