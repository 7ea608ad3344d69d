#include <fmt/format.h>

#include <memory>

#include "command.h"
#include "progress_display.h"

namespace foodtrack::cli {
namespace {

struct Arguments {
  ModelOptions models;
  bool download = false;
};

void DownloadAll(ModelOptions options) {
  ProgressDisplay display;
  options.on_progress = display.Callback();
  for (const ModelInfo& info : ListModels(options)) FetchModel(info.model, options);
}

ExitStatus Run(const Arguments& arguments) {
  if (arguments.download) DownloadAll(arguments.models);
  bool complete = true;
  for (const ModelInfo& info : ListModels(arguments.models)) {
    fmt::print("{:<32}{:<12}{:>6.1f} MB  {}\n  {}\n", info.file.name, info.licence,
               info.size_bytes / 1e6, ToString(info.state), info.file.path.string());
    complete = complete && info.state == ModelState::kPresent;
  }
  if (!complete) fmt::print("\nThe rest is fetched on first use, or now with --download.\n");
  return kDone;
}

}  // namespace

Command AddModelsCommand(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* parser = app.add_subcommand("models", "List the networks' weights, or download them");
  parser->add_flag("--download", arguments->download, "Fetch what is missing, for use offline");
  AddModelsOption(*parser, arguments->models);
  return {parser, [arguments] { return Run(*arguments); }};
}

}  // namespace foodtrack::cli
