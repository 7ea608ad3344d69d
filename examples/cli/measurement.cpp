#include "measurement.h"

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/ExtraValidators.hpp>
#include <algorithm>
#include <iostream>

#include "foodtrack/error.h"
#include "foodtrack/mesh_io.h"
#include "progress_display.h"

namespace foodtrack::cli {
namespace {

void CheckInside(std::string_view option, const Eigen::AlignedBox2d& area, const Camera& camera) {
  const Eigen::AlignedBox2d picture(Eigen::Vector2d::Zero(),
                                    Eigen::Vector2d(camera.width - 1, camera.height - 1));
  if (!picture.intersects(area)) {
    throw Error(ErrorCode::kBadInput,
                fmt::format("{} lies outside the first frame, which is {}x{} pixels", option,
                            camera.width, camera.height));
  }
}

void CheckOptionsFit(const MeasureOptions& options, Camera camera) {
  const Target& target = options.target;
  if (target.point_px) CheckInside("--point", Eigen::AlignedBox2d(*target.point_px), camera);
  if (target.box_px) CheckInside("--box", *target.box_px, camera);
  if (options.focal_px) camera.focal_px.setConstant(*options.focal_px);
  camera.Validate();
}

void PrepareDebugFolder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) {
    throw Error(ErrorCode::kWriteFailed,
                fmt::format("--debug {} cannot be written ({})", folder.string(), error.message()));
  }
}

void CheckBeforeWork(const Measurement& measurement) {
  measurement.options.Validate();
  if (const std::optional<Frame> first = OpenRecording(measurement.input)->Next()) {
    CheckOptionsFit(measurement.options, first->camera);
  }
  // The folder comes first, since the mesh may be meant to go into it.
  if (const auto& folder = measurement.options.debug_folder) {
    CheckIsNotInput("--debug", *folder, measurement.input);
    PrepareDebugFolder(*folder);
  }
  if (measurement.mesh) {
    CheckIsNotInput("--mesh", *measurement.mesh, measurement.input);
    CheckMeshDestination(*measurement.mesh);
  }
}

std::string Describe(const Item& item) {
  const ShapeState& whole = item.states.front();
  std::string source = item.scale.source;
  std::ranges::replace(source, '_', ' ');
  return fmt::format(
      "Volume     {:.1f} mL (95% interval {:.1f} to {:.1f})\n"
      "Size       {:.0f} x {:.0f} x {:.0f} mm, from the {}\n"
      "Seen       {:.0f}% of the surface\n",
      whole.volume_ml, whole.volume_interval_ml.low, whole.volume_interval_ml.high,
      whole.dimensions_mm.x(), whole.dimensions_mm.y(), whole.dimensions_mm.z(), source,
      100 * whole.seen_fraction);
}

}  // namespace

void AddSharedOptions(CLI::App& parser, Measurement& measurement) {
  AddJsonFlag(parser, measurement.json);
  parser
      .add_option("--mesh", measurement.mesh,
                  "Save the surface in metres: .ply, .obj, .stl or .glb")
      ->type_name("FILE");
  parser
      .add_option("--debug", measurement.options.debug_folder,
                  "Save masks, tracks and the mesh drawn over keyframes")
      ->type_name("DIR");
  AddMachineOptions(parser, measurement);
}

void AddMachineOptions(CLI::App& parser, Measurement& measurement) {
  AddModelsOption(parser, measurement.models);
  const auto set_device = [&measurement](const std::string& name) {
    measurement.models.device = name == "cuda" ? Device::kCuda : Device::kCpu;
  };
  parser
      .add_option_function<std::string>("--device", set_device, "Where SAM 2 runs (default: cpu)")
      ->check(CLI::IsMember({"cpu", "cuda"}))
      ->option_text("cpu|cuda");
  parser.add_flag_callback(
      "--fp32", [&measurement] { measurement.models.allow_bf16 = false; },
      "Do without bf16, as a CPU that lacks it would");
  parser
      .add_option("--threads", measurement.threads, "How many threads to use (default: all cores)")
      ->check(CLI::Range(1, 1024))
      ->option_text("N");
}

Result Measure(const Measurement& measurement) {
  if (measurement.threads) SetThreadCount(*measurement.threads);
  CheckBeforeWork(measurement);

  ProgressDisplay display;
  ModelOptions models = measurement.models;
  MeasureOptions options = measurement.options;
  models.on_progress = options.on_progress = display.Callback();
  Result result =
      Pipeline(DefaultStages(models)).Measure(*OpenRecording(measurement.input), options);
  if (measurement.mesh && result.status == Status::kOk) {
    WriteMesh(result.items.front().states.front().mesh, *measurement.mesh);
  }
  return result;
}

ExitStatus Print(const Result& result, const Measurement& measurement) {
  const bool measured = result.status == Status::kOk;
  if (measurement.json) {
    std::cout << ToJson(result) << '\n';
  } else {
    if (!measured)
      std::cout << fmt::format("No volume ({}): {}\n", ToString(result.status), result.message);
    for (const Item& item : result.items) std::cout << Describe(item);
    if (measured && measurement.mesh)
      std::cout << "Mesh       " << measurement.mesh->string() << '\n';
    for (const std::string& hint : result.hints) std::cout << "Hint       " << hint << '\n';
  }
  return measured ? kDone : kNotMeasured;
}

}  // namespace foodtrack::cli
