#include <array>
#include <memory>

#include "command.h"
#include "measurement.h"

namespace foodtrack::cli {
namespace {

/// CLI11 skips commas in a number, and would read 12,5 as 125.
std::string RefuseComma(const std::string& number) {
  return number.find(',') == std::string::npos
             ? ""
             : number + " has a comma; write decimals with a point";
}

CLI::Option* AddNumber(CLI::App& parser, const char* name, const char* letter,
                       std::optional<double>& value, const char* help) {
  return parser.add_option(name, value, help)->type_name(letter)->check(RefuseComma);
}

void AddTargetOptions(CLI::App& parser, Target& target) {
  const auto set_point = [&target](const std::array<double, 2>& xy) {
    target.point_px.emplace(xy[0], xy[1]);
  };
  const auto set_box = [&target](const std::array<double, 4>& corners) {
    target.box_px.emplace(Eigen::Vector2d(corners[0], corners[1]),
                          Eigen::Vector2d(corners[2], corners[3]));
  };
  CLI::Option* point = parser
                           .add_option_function<std::array<double, 2>>(
                               "--point", set_point, "A pixel on the food, in the first frame")
                           ->delimiter(',')
                           ->option_text("X,Y");
  parser
      .add_option_function<std::array<double, 4>>("--box", set_box,
                                                  "A box around the food, in the first frame")
      ->delimiter(',')
      ->option_text("X0,Y0,X1,Y1")
      ->excludes(point);
}

}  // namespace

void AddKnownOptions(CLI::App& parser, MeasureOptions& options) {
  AddNumber(parser, "--length-mm", "L", options.known.length_mm,
            "The longest straight distance across the thing held");
  AddNumber(parser, "--focal-px", "F", options.focal_px,
            "The focal length, in pixels of the video");
}

void AddHandOptions(CLI::App& parser, KnownSizes& known) {
  CLI::Option* length = AddNumber(parser, "--hand-length-mm", "H", known.hand_length_mm,
                                  "From the wrist crease to the middle finger's tip");
  const auto read = [&known](const std::string& path) {
    known.hand_profile = ReadHandProfile(path);
  };
  parser.add_option_function<std::string>("--hand-profile", read, "A file from calibrate-hand")
      ->type_name("FILE")
      ->excludes(length);
}

void AddRecordingOptions(CLI::App& parser, Measurement& measurement) {
  MeasureOptions& options = measurement.options;
  parser.add_option("INPUT", measurement.input, "A video, or a Stray Scanner folder")
      ->required()
      ->type_name("");
  AddKnownOptions(parser, options);
  AddTargetOptions(parser, options.target);
}

Command AddMeasureCommand(CLI::App& app) {
  CLI::App& parser = *app.add_subcommand("measure", "Measure the thing held in the hand");
  const auto measurement = std::make_shared<Measurement>();
  AddRecordingOptions(parser, *measurement);
  AddHandOptions(parser, measurement->options.known);
  AddSharedOptions(parser, *measurement);
  return {&parser, [measurement] { return Print(Measure(*measurement), *measurement); }};
}

}  // namespace foodtrack::cli
