#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/ExtraValidators.hpp>
#include <Eigen/Geometry>
#include <map>
#include <memory>

#include "command.h"
#include "foodtrack/mesh_io.h"
#include "foodtrack/mesh_repair.h"

namespace foodtrack::cli {
namespace {

const std::map<std::string, double> kMetersPerUnit = {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}};

struct Arguments {
  std::filesystem::path input;
  std::optional<std::filesystem::path> output;
  std::string unit = "m";
  bool json = false;
};

std::string DescribeRepairs(const RepairReport& report) {
  std::vector<std::string> repairs;
  const auto add = [&](std::string_view verb, int count, std::string_view thing) {
    if (count > 0)
      repairs.push_back(fmt::format("{} {} {}{}", verb, count, thing, count > 1 ? "s" : ""));
  };
  add("sealed cracks at", report.sealed_vertices, "point");
  add("removed", report.degenerate_triangles, "collapsed triangle");
  add("removed", report.duplicate_triangles, "duplicate triangle");
  add("flipped", report.flipped_triangles, "triangle");
  add("closed", report.holes, "hole");
  if (report.method == RepairMethod::kUnited) repairs.emplace_back("resolved overlaps");
  if (report.method == RepairMethod::kWrapped) repairs.emplace_back("wrapped in a new surface");
  return repairs.empty() ? "none needed" : fmt::format("{}", fmt::join(repairs, ", "));
}

void PrintShare(std::string_view label, double fraction, std::string_view meaning) {
  if (fraction >= 0.0005) fmt::print("{:<10}{:.1f}% {}\n", label, 100 * fraction, meaning);
}

void PrintSummary(const RepairResult& result, const std::string& unit) {
  Eigen::AlignedBox3d bounds;
  for (const Eigen::Vector3d& vertex : result.mesh.vertices) bounds.extend(vertex);
  const Eigen::Vector3d size = bounds.sizes();
  const RepairReport& report = result.report;
  fmt::print("Volume    {:.5g} mL\n", VolumeMl(result, kMetersPerUnit.at(unit)).value());
  // Mesh files do not state their unit, and a wrong one shows here.
  fmt::print("Size      {:.4g} {} (if that is not its unit, set --unit)\n", fmt::join(size, " x "),
             unit);
  fmt::print("Repairs   {}\n", DescribeRepairs(report));
  PrintShare("Added", report.added_area_fraction, "of the surface, which is a guess");
  PrintShare("Dropped", report.stray_area_fraction, "of the input, which bounds nothing");
  PrintShare("Disputed", report.disputed_volume_fraction, "of the volume, because of gaps");
  if (report.shells > 1) fmt::print("Shells    {} separate surfaces, all counted\n", report.shells);
}

ExitStatus Run(const Arguments& arguments) {
  if (arguments.output) {
    CheckIsNotInput("--mesh", *arguments.output, arguments.input);
    CheckMeshDestination(*arguments.output);
  }
  const RepairResult result = RepairMesh(ReadMesh(arguments.input));
  const double meters_per_unit = kMetersPerUnit.at(arguments.unit);
  if (result.volume && arguments.output) {
    Mesh mesh_m = result.mesh;
    for (Eigen::Vector3d& vertex : mesh_m.vertices) vertex *= meters_per_unit;
    WriteMesh(mesh_m, *arguments.output);
  }
  if (arguments.json) {
    fmt::print("{}\n", ToJson(result, meters_per_unit));
  } else if (result.volume) {
    PrintSummary(result, arguments.unit);
  }
  if (result.volume) return kDone;
  fmt::print(stderr, "foodtrack: {}: {}\n", arguments.input.string(), result.message);
  return kNotMeasured;
}

}  // namespace

Command AddVolumeCommand(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* parser = app.add_subcommand("volume", "Close a mesh and take its volume");
  parser->add_option("MESH", arguments->input, "A PLY, OBJ, STL, OFF or GLB file")
      ->type_name("")
      ->required();
  AddJsonFlag(*parser, arguments->json);
  parser->add_option("--unit", arguments->unit, "The unit of its coordinates")
      ->type_name("UNIT")
      ->check(CLI::IsMember({"m", "cm", "mm"}))
      ->capture_default_str();
  parser->add_option("--mesh", arguments->output, "Save the solid, in metres: PLY, OBJ, STL or GLB")
      ->type_name("REPAIRED");
  return {parser, [arguments] { return Run(*arguments); }};
}

}  // namespace foodtrack::cli
