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

void AddSizeOptions(CLI::App& parser, MeasureOptions& options) {
  const auto add = [&](const char* name, const char* letter, std::optional<double>& value,
                       const char* help) {
    parser.add_option(name, value, help)->type_name(letter)->check(RefuseComma);
  };
  add("--length-mm", "L", options.known.length_mm, "The longest straight distance across the food");
  add("--hand-length-mm", "H", options.known.hand_length_mm,
      "From the wrist crease to the middle finger's tip");
  add("--focal-px", "F", options.focal_px, "The focal length, in pixels of the video");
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

Command AddMeasureCommand(CLI::App& app) {
  CLI::App& parser = *app.add_subcommand("measure", "Measure the thing held in the hand");
  const auto measurement = std::make_shared<Measurement>();
  parser.add_option("INPUT", measurement->input, "A video, or a Stray Scanner folder")
      ->required()
      ->type_name("");
  AddSizeOptions(parser, measurement->options);
  AddTargetOptions(parser, measurement->options.target);
  AddSharedOptions(parser, *measurement);
  return {&parser, [measurement] { return Print(Measure(*measurement), *measurement); }};
}

}  // namespace foodtrack::cli
