#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "command.h"
#include "foodtrack/hand_profile.h"
#include "measurement.h"

namespace foodtrack::cli {
namespace {

namespace fs = std::filesystem;

constexpr double kRoughSigma = 0.04;  // Beyond it, a tape measure does as well.

struct Calibration {
  Measurement measurement;
  fs::path output = "hand-profile.json";
  bool force = false;
};

void CheckOutput(const Calibration& calibration) {
  const fs::path& path = calibration.output;
  CheckIsNotInput("--output", path, calibration.measurement.input);
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const auto refuse = [&](const char* cause) {
    throw Error(ErrorCode::kWriteFailed, fmt::format("cannot write {}: {}", path.string(), cause));
  };
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored)) refuse("its folder does not exist");
  if (access(folder.c_str(), W_OK) != 0) refuse("its folder is read-only");
  if (fs::is_directory(path, ignored)) refuse("it is a folder");
  if (!calibration.force && fs::exists(fs::symlink_status(path, ignored))) {
    refuse("it exists; choose another name with --output, or replace it with --force");
  }
}

void CheckHasSize(const Measurement& measurement) {
  if (measurement.options.known.length_mm) return;
  const std::optional<Frame> first = OpenRecording(measurement.input)->Next();
  if (first && !first->depth) {
    throw Error(ErrorCode::kBadInput, "--length-mm is required, since the recording has no depth");
  }
}

/// A clip that cannot give a profile is a refusal like any other, so `result` becomes one.
std::optional<HandProfile> Calibrate(Result& result) {
  if (result.status != Status::kOk) return std::nullopt;
  try {
    return CalibrateHand(result);
  } catch (const Error& error) {
    result.status = Status::kNoScale;
    result.message = error.what();
    result.items.clear();
    return std::nullopt;
  }
}

ExitStatus RunCalibration(const Calibration& calibration) {
  const Measurement& measurement = calibration.measurement;
  CheckHasSize(measurement);
  CheckOutput(calibration);
  Result result = Measure(measurement);
  const std::optional<HandProfile> profile = Calibrate(result);
  if (profile) {
    CheckOutput(calibration);  // A file may have appeared meanwhile.
    WriteHandProfile(*profile, calibration.output);
  }
  if (measurement.json) {
    auto json = nlohmann::ordered_json::parse(ToJson(result));
    json["hand_profile"] = nlohmann::ordered_json::parse(profile ? ToJson(*profile) : "null");
    std::cout << json.dump(2) << '\n';
  } else if (profile) {
    std::cout << fmt::format(
        "Hand       {:.0f} mm long, with a standard deviation of {:.1f}%\n"
        "Profile    {}; give it to measure as --hand-profile\n",
        profile->hand_length_mm, 100 * profile->sigma, calibration.output.string());
    if (profile->sigma > kRoughSigma) {
      std::cout << "Hint       This profile is rough. Turn the object with your wrist, in a firm "
                   "grip, and keep your thumb and wrist in view.\n";
    }
  } else {
    std::cout << fmt::format("No profile ({}): {}\n", ToString(result.status), result.message);
  }
  return profile ? kDone : kNotMeasured;
}

}  // namespace

Command AddCalibrateHandCommand(CLI::App& app) {
  CLI::App& parser = *app.add_subcommand(
      "calibrate-hand", "Make a hand profile from a clip of an object of known length");
  const auto calibration = std::make_shared<Calibration>();
  AddRecordingOptions(parser, calibration->measurement);
  parser
      .add_option("-o,--output", calibration->output,
                  "Save the profile here (default: hand-profile.json)")
      ->type_name("FILE");
  parser.add_flag("--force", calibration->force, "Replace that file if it exists");
  AddSharedOptions(parser, calibration->measurement);
  return {&parser, [calibration] { return RunCalibration(*calibration); }};
}

}  // namespace foodtrack::cli
