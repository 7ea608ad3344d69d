#include <fmt/format.h>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <span>
#include <string_view>
#include <vector>

#include "command.h"
#include "foodtrack/error.h"
#include "foodtrack/result.h"

namespace foodtrack::cli {
namespace {

constexpr std::string_view kPrefix = "foodtrack: ";

/// CLI11 takes an empty value as none, which would hide an unset variable in a script.
void RefuseEmptyValues(CLI::App& parser) {
  for (CLI::Option* option : parser.get_options()) {
    option->check([](const std::string& value) { return value.empty() ? "is empty" : ""; });
  }
}

ExitStatus Run(int argc, char** argv) {
  CLI::App app("Measures the volume of a hand-held food from a video.", "foodtrack");
  app.set_version_flag("--version", fmt::format("foodtrack {}", Version()));
  app.require_subcommand(0, 1);  // With a minimum, a mistyped command is reported as a missing one.
  const std::vector<Command> commands = {
      AddMeasureCommand(app), AddBatchCommand(app),  AddCalibrateHandCommand(app),
      AddDemoCommand(app),    AddVolumeCommand(app), AddModelsCommand(app),
  };

  for (const Command& command : commands) RefuseEmptyValues(*command.parser);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return kDone;
  } catch (const CLI::ParseError& error) {
    std::string_view problem = error.what();
    if (problem.starts_with(kPrefix)) problem.remove_prefix(kPrefix.size());
    throw Error(ErrorCode::kBadInput, fmt::format("{}; see --help", problem));
  }
  for (const Command& command : commands) {
    if (command.parser->parsed()) return command.run();
  }
  std::cerr << app.help();
  throw Error(ErrorCode::kBadInput, "a command is required");
}

ExitStatus ReportFailure(const Error& error, bool json) {
  if (json) std::cout << ToJson(error) << '\n' << std::flush;
  std::cerr << kPrefix << error.what() << '\n';
  // Only a death by the signal stops the shell loop that started us.
  if (error.code() == ErrorCode::kCancelled) std::raise(SIGINT);
  const bool callers_fault =
      error.code() == ErrorCode::kBadInput || error.code() == ErrorCode::kWriteFailed;
  return callers_fault ? kBadInput : kNotMeasured;
}

}  // namespace
}  // namespace foodtrack::cli

int main(int argc, char** argv) {
  using foodtrack::Error;
  using foodtrack::ErrorCode;
  // Looked for here, since a command line that cannot be parsed must be answered in JSON too.
  const bool json = std::ranges::count(std::span(argv, argc), std::string_view("--json")) > 0;
  try {
    const int status = foodtrack::cli::Run(argc, argv);
    if (!std::cout.flush() || std::ferror(stdout) != 0) {
      throw Error(ErrorCode::kWriteFailed, "standard output could not be written");
    }
    return status;
  } catch (const Error& error) {
    return foodtrack::cli::ReportFailure(error, json);
  } catch (const std::exception& error) {
    return foodtrack::cli::ReportFailure(Error(ErrorCode::kInternal, error.what()), json);
  }
}
