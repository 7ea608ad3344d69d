#pragma once

#include "arrays.h"
#include "convert.h"
#include "foodtrack/batch.h"
#include "foodtrack/mesh_repair.h"
#include "foodtrack/pipeline.h"
#include "foodtrack/pixel_buffer.h"

// How each struct and enum of the library is called in Python. A member that is added to a struct
// is added here and to its dataclass.
namespace foodtrack::python {

template <>
struct Names<DepthUnit> {
  static constexpr std::array kNames = {"meters", "tracker", "relative"};
};

template <>
struct Names<Device> {
  static constexpr std::array kNames = {"cpu", "cuda"};
};

template <>
struct Names<PixelFormat> {
  static constexpr std::array kNames = {"rgb", "bgr", "rgba", "bgra", "grey", "nv12", "nv21"};
};

template <>
struct Names<YuvMatrix> {
  static constexpr std::array kNames = {"bt709", "bt601", "bt2020"};
};

template <>
struct Names<YuvRange> {
  static constexpr std::array kNames = {"video", "full"};
};

/// As (x0, y0, x1, y1).
template <>
struct Convert<Eigen::AlignedBox2d> {
  static py::object To(const Eigen::AlignedBox2d& box) {
    return py::make_tuple(box.min().x(), box.min().y(), box.max().x(), box.max().y());
  }
  static Eigen::AlignedBox2d From(py::handle value, const std::string& name) {
    const auto corners = FromPython<Eigen::Vector4d>(value, name);
    return {Eigen::Vector2d(corners[0], corners[1]), Eigen::Vector2d(corners[2], corners[3])};
  }
};

template <>
struct Record<Camera> {
  static constexpr const char* kName = "Camera";
  static void Visit(Camera& value, const auto& field) {
    field("width", value.width);
    field("height", value.height);
    field("focal_px", value.focal_px);
    field("centre_px", value.centre_px);
    field("focal_is_guess", value.focal_is_guess);
  }
};

template <>
struct Record<DepthMap> {
  static constexpr const char* kName = "DepthMap";
  static void Visit(DepthMap& value, const auto& field) {
    field("depth", value.depth);
    field("camera", value.camera);
    field("confidence", value.confidence);
    field("unit", value.unit);
  }
  static void Check(const DepthMap& map, const std::string& name) {
    const auto fits = [&](const FloatImage& image) {
      return image.width() == map.camera.width && image.height() == map.camera.height;
    };
    if (!fits(map.depth) || !(map.confidence.empty() || fits(map.confidence))) {
      RefuseValue(name, "must have the size of its camera, " + std::to_string(map.camera.width) +
                            "x" + std::to_string(map.camera.height));
    }
  }
};

template <>
struct Record<Hand> {
  static constexpr const char* kName = "Hand";
  static void Visit(Hand& value, const auto& field) {
    field("joints_px", value.joints_px);
    field("confidence", value.confidence);
    field("id", value.id);
  }
};

template <>
struct Record<Orientation> {
  static constexpr const char* kName = "Orientation";
  static void Visit(Orientation& value, const auto& field) {
    field("quarter_turns_clockwise", value.quarter_turns_clockwise);
    field("mirrored", value.mirrored);
  }
};

template <>
struct Record<Frame> {
  static constexpr const char* kName = "Frame";
  static void Visit(Frame& value, const auto& field) {
    field("image", value.image);
    field("time_s", value.time_s);
    field("camera", value.camera);
    field("depth", value.depth);
    field("world_from_cam", value.world_from_cam);
    field("hands", value.hands);
    field("orientation", value.orientation);
    field("camera_id", value.camera_id);
    field("index", value.index);
    // In Python the mask is just its labels.
    Mask mask = value.mask.value_or(Mask());
    field("mask", mask.labels);
    field("mask_is_interpolated", mask.is_interpolated);
    if (!mask.labels.empty()) value.mask = std::move(mask);
  }
  static void Check(const Frame& frame, const std::string& /*name*/) { frame.Validate(); }
};

template <>
struct Record<Keyframe> {
  static constexpr const char* kName = "Keyframe";
  static void Visit(Keyframe& value, const auto& field) {
    field("frame", value.frame);
    field("cam_from_object", value.cam_from_object);
  }
  static void Check(const Keyframe& keyframe, const std::string& name) {
    if (!keyframe.frame.mask) RefuseValue(name, "has no mask");
  }
};

template <>
struct Record<Target> {
  static constexpr const char* kName = "Target";
  static void Visit(Target& value, const auto& field) {
    field("point_px", value.point_px);
    field("box_px", value.box_px);
  }
};

template <>
struct Record<SurfacePoint::Sighting> {
  static constexpr const char* kName = "Sighting";
  static void Visit(SurfacePoint::Sighting& value, const auto& field) {
    field("keyframe", value.keyframe);
    field("pixel", value.pixel);
  }
};

template <>
struct Record<SurfacePoint> {
  static constexpr const char* kName = "SurfacePoint";
  static void Visit(SurfacePoint& value, const auto& field) {
    field("position", value.position);
    field("sightings", value.sightings);
  }
};

template <>
struct Record<Trajectory> {
  static constexpr const char* kName = "Trajectory";
  static void Visit(Trajectory& value, const auto& field) {
    field("keyframes", value.keyframes);
    field("points", value.points);
    field("tracked_frames", value.tracked_frames);
    field("focal_factor", value.focal_factor);
    field("lost_a_part", value.lost_a_part);
  }
  static void Check(const Trajectory& trajectory, const std::string& name) {
    for (const Keyframe& keyframe : trajectory.keyframes) {
      if (!keyframe.cam_from_object) RefuseValue(name, "has a keyframe without a pose");
    }
    for (const SurfacePoint& point : trajectory.points) {
      for (const auto& [keyframe, pixel] : point.sightings) {
        if (keyframe >= 0 && keyframe < std::ssize(trajectory.keyframes)) continue;
        RefuseValue(name,
                    "has a sighting in keyframe " + std::to_string(keyframe) + ", which it lacks");
      }
    }
  }
};

template <>
struct Record<Surface> {
  static constexpr const char* kName = "Surface";
  static void Visit(Surface& value, const auto& field) {
    field("mesh", value.mesh);
    field("seen_fraction", value.seen_fraction);
    field("volume_sigma", value.volume_sigma);
    field("outline_error", value.outline_error);
  }
};

template <>
struct Record<ScaleEvidence> {
  static constexpr const char* kName = "ScaleEvidence";
  static void Visit(ScaleEvidence& value, const auto& field) {
    field("source", value.source);
    field("meters_per_unit", value.meters_per_unit);
    field("sigma", value.sigma);
  }
};

template <>
struct Record<Scale> {
  static constexpr const char* kName = "Scale";
  static void Visit(Scale& value, const auto& field) {
    field("meters_per_unit", value.meters_per_unit);
    field("sigma", value.sigma);
    field("source", value.source);
    field("evidence", value.evidence);
    field("conflict", value.conflict);
  }
};

template <>
struct Record<HandProfile> {
  static constexpr const char* kName = "HandProfile";
  static void Visit(HandProfile& value, const auto& field) {
    field("hand_length_mm", value.hand_length_mm);
    field("sigma", value.sigma);
    field("ruler", value.ruler);
  }
};

template <>
struct Record<KnownSizes> {
  static constexpr const char* kName = "KnownSizes";
  static void Visit(KnownSizes& value, const auto& field) {
    field("length_mm", value.length_mm);
    field("hand_length_mm", value.hand_length_mm);
    field("hand_profile", value.hand_profile);
  }
};

template <>
struct Record<MeasureOptions> {
  static constexpr const char* kName = "MeasureOptions";
  static void Visit(MeasureOptions& value, const auto& field) {
    field("length_mm", value.known.length_mm);
    field("hand_length_mm", value.known.hand_length_mm);
    field("hand_profile", value.known.hand_profile);
    field("focal_px", value.focal_px);
    field("point_px", value.target.point_px);
    field("box_px", value.target.box_px);
    field("debug_folder", value.debug_folder);
    field("live", value.live);
  }
};

template <>
struct Record<ModelOptions> {
  static constexpr const char* kName = "ModelOptions";
  static void Visit(ModelOptions& value, const auto& field) {
    field("folder", value.folder);
    field("allow_download", value.allow_download);
    field("device", value.device);
    field("allow_bf16", value.allow_bf16);
  }
};

template <>
struct Record<ModelInfo> {
  static constexpr const char* kName = "ModelInfo";
  static void Visit(ModelInfo& value, const auto& field) {
    field("name", value.file.name);
    field("path", value.file.path);
    field("sha256", value.file.sha256);
    field("licence", value.licence);
    field("size_bytes", value.size_bytes);
    field("state", value.state);
  }
};

template <>
struct Record<Guidance> {
  static constexpr const char* kName = "Guidance";
  static void Visit(Guidance& value, const auto& field) {
    field("coverage", value.coverage);
    field("hint", value.hint);
    field("frames_dropped", value.frames_dropped);
  }
};

template <>
struct Convert<Interval> {
  static py::object To(const Interval& interval) {
    return Package("Interval")(interval.low, interval.high);
  }
};

template <>
struct Record<ShapeState> {
  static constexpr const char* kName = "ShapeState";
  static void Visit(ShapeState& value, const auto& field) {
    field("start_s", value.start_s);
    field("end_s", value.end_s);
    field("volume_ml", value.volume_ml);
    field("volume_interval_ml", value.volume_interval_ml);
    field("dimensions_mm", value.dimensions_mm);
    field("seen_fraction", value.seen_fraction);
    field("mesh", value.mesh);
  }
};

template <>
struct Record<BatchSummary> {
  static constexpr const char* kName = "BatchSummary";
  static void Visit(BatchSummary& value, const auto& field) {
    field("measured", value.measured);
    field("failed", value.failed);
    field("resumed", value.resumed);
  }
};

}  // namespace foodtrack::python
