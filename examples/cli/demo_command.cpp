#include <fmt/format.h>

#include <iostream>
#include <memory>

#include "command.h"
#include "measurement.h"

namespace foodtrack::cli {
namespace {

constexpr double kTrueVolumeMl = 407.2;  // Of the mesh that the sample was rendered from.

std::filesystem::path SampleFolder() {
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
  return (program.parent_path() / FOODTRACK_SAMPLE_FROM_BIN).lexically_normal();
}

ExitStatus RunDemo(Measurement measurement) {
  measurement.input = SampleFolder();
  const Result result = Measure(measurement);
  if (!measurement.json) {
    std::cout << "Sample     a rendered sandwich, filmed with a depth sensor\n";
    if (result.status == Status::kOk) {
      const double volume_ml = result.items.front().states.front().volume_ml;
      std::cout << fmt::format("Truth      {} mL, so the error is {:+.1f}%\n", kTrueVolumeMl,
                               100 * (volume_ml / kTrueVolumeMl - 1));
    }
  }
  return Print(result, measurement);
}

}  // namespace

Command AddDemoCommand(CLI::App& app) {
  CLI::App& parser =
      *app.add_subcommand("demo", "Measure the sample recording, whose volume is known");
  const auto measurement = std::make_shared<Measurement>();
  AddSharedOptions(parser, *measurement);
  return {&parser, [measurement] { return RunDemo(*measurement); }};
}

}  // namespace foodtrack::cli
