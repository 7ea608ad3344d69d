#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foodtrack/error.h"
#include "foodtrack/export.h"
#include "foodtrack/mesh.h"
#include "foodtrack/scaler.h"

namespace foodtrack {

enum class Status { kOk, kNoTarget, kTooFewViews, kTrackingFailed, kNoScale };

/// The name that JSON output uses, such as "too_few_views".
FOODTRACK_EXPORT std::string_view ToString(Status status);

/// A 95% interval.
struct Interval {
  double low = 0;
  double high = 0;
};

/// The food while it kept one shape.
struct ShapeState {
  double start_s = 0;
  double end_s = 0;
  double volume_ml = 0;
  Interval volume_interval_ml;
  /// Its extents along its principal axes, longest first.
  Eigen::Vector3d dimensions_mm = Eigen::Vector3d::Zero();
  double seen_fraction = 0;  ///< The share of its surface that was observed.
  Mesh mesh;                 ///< Closed, in metres.
};

/// One food. Its states share a frame and a scale; the first is the whole food.
struct Item {
  std::vector<ShapeState> states;
  Scale scale;
};

struct Provenance {
  std::string version;
  std::map<std::string, std::string> weights;  ///< SHA-256, by the model's name.
  std::optional<double> focal_px;              ///< As it was given.
  KnownSizes known;
  std::vector<double> point_px;  ///< x and y, or empty.
  std::vector<double> box_px;    ///< x0, y0, x1 and y1, or empty.
};

struct Result {
  Status status = Status::kNoTarget;
  std::string message;             ///< Unless `kOk`: the cause, and what to do about it.
  std::vector<Item> items;         ///< Empty unless `kOk`.
  std::vector<std::string> hints;  ///< How to film better.
  std::optional<double> focal_px;  ///< As it was given or estimated.
  std::int64_t frames_read = 0;
  std::int64_t frames_dropped = 0;  ///< Of those read, in a live run.
  std::int64_t frames_tracked = 0;
  std::map<std::string, double> timings_s;  ///< By stage. Stages overlap in time.
  Provenance provenance;
};

/// The object that `foodtrack measure --json` prints.
FOODTRACK_EXPORT std::string ToJson(const Result& result);
/// The same object for a call that threw: the code is its status, and it has no volume.
FOODTRACK_EXPORT std::string ToJson(const Error& error);

/// The library's version, such as "0.1.0".
FOODTRACK_EXPORT std::string_view Version();

}  // namespace foodtrack
