#include "options.h"

#include <cmath>
#include <string>

#include "arguments.h"

namespace foodtrack::capi {
namespace {

static_assert(FT_DEVICE_CUDA == static_cast<int>(Device::kCuda));

std::optional<double> UnlessZero(double value) {
  return value != 0 ? std::optional(value) : std::nullopt;
}

std::optional<std::filesystem::path> UnlessNull(const char* path) {
  return path != nullptr ? std::optional<std::filesystem::path>(path) : std::nullopt;
}

ProgressCallback Bind(ft_progress_callback callback, void* user_data) {
  if (callback == nullptr) return {};
  return [=](const Progress& progress) {
    const std::string step(progress.step);
    return callback(step.c_str(), progress.fraction.value_or(NAN), user_data) == 0;
  };
}

LogCallback Bind(ft_log_callback callback, void* user_data) {
  if (callback == nullptr) return {};
  return [=](std::string_view line) { callback(std::string(line).c_str(), user_data); };
}

}  // namespace

HandProfile From(const ft_hand_profile* profile) {
  const ft_hand_profile given = Read(profile, "hand_profile");
  return {.hand_length_mm = given.hand_length_mm, .sigma = given.sigma, .ruler = given.ruler};
}

KnownSizes From(const ft_known_sizes* known) {
  const ft_known_sizes given = ReadOrDefault(known, "known");
  KnownSizes sizes{.length_mm = UnlessZero(given.length_mm),
                   .hand_length_mm = UnlessZero(given.hand_length_mm)};
  if (given.hand_profile != nullptr) sizes.hand_profile = From(given.hand_profile);
  sizes.Validate();
  return sizes;
}

Target From(const ft_target* target) {
  const ft_target given = ReadOrDefault(target, "target");
  Target ours;
  if (given.point_px != nullptr) ours.point_px.emplace(given.point_px);
  if (given.box_px != nullptr) {
    ours.box_px.emplace(Eigen::Vector2d(given.box_px), Eigen::Vector2d(given.box_px + 2));
  }
  MeasureOptions{.target = ours}.Validate();
  return ours;
}

ModelOptions From(const ft_model_options* options) {
  const ft_model_options given = ReadOrDefault(options, "options");
  return {.folder = UnlessNull(given.folder),
          .allow_download = given.forbid_download == 0,
          .device = ToEnum(given.device, Device::kCuda, "options->device"),
          .allow_bf16 = given.forbid_bf16 == 0,
          .on_progress = Bind(given.on_progress, given.user_data)};
}

MeasureOptions From(const ft_measure_options* options) {
  const ft_measure_options given = ReadOrDefault(options, "options");
  return {.focal_px = UnlessZero(given.focal_px),
          .known = From(given.known),
          .target = From(given.target),
          .debug_folder = UnlessNull(given.debug_folder),
          .live = given.live != 0,
          .on_progress = Bind(given.on_progress, given.user_data),
          .on_log = Bind(given.on_log, given.user_data)};
}

ft_hand_profile ViewOf(const HandProfile& profile) {
  return {.struct_size = sizeof(ft_hand_profile),
          .hand_length_mm = profile.hand_length_mm,
          .sigma = profile.sigma,
          .ruler = profile.ruler};
}

}  // namespace foodtrack::capi
