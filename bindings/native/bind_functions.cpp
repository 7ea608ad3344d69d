// The library's free functions: cameras, frames, meshes, scale and models.

#include "bind.h"
#include "foodtrack/mesh_io.h"

namespace foodtrack::python {
namespace {

/// Binds a function of values. Its arguments are converted, and then the GIL is released.
template <typename Answer, typename... Arguments, typename... Name>
void Define(py::module_& module, const char* name, Answer (*function)(Arguments...),
            Name... names) {
  module.def(name, [=](std::conditional_t<true, py::handle, Arguments>... values) -> py::object {
    const std::tuple arguments{FromPython<std::remove_cvref_t<Arguments>>(values, names)...};
    const auto call = [&] { return std::apply(function, arguments); };
    if constexpr (std::is_void_v<Answer>) {
      WithoutGil(call);
      return py::none();
    } else {
      return ToPython(WithoutGil(call));
    }
  });
}

Camera Cropped(const Camera& camera, int left, int top, int width, int height) {
  return camera.Cropped(left, top, width, height);
}

Camera Resized(const Camera& camera, int width, int height) {
  return camera.Resized(width, height);
}

std::optional<Scale> Fuse(const std::vector<ScaleEvidence>& evidence) {
  return FuseScale(evidence);
}

py::object ConvertToRgb(py::handle pixels, py::handle format, py::handle chroma, py::handle matrix,
                        py::handle range) {
  PixelBuffer buffer{.format = FromPython<PixelFormat>(format, "format"),
                     .matrix = FromPython<YuvMatrix>(matrix, "matrix"),
                     .range = FromPython<YuvRange>(range, "range")};
  using enum PixelFormat;
  const int channels = buffer.format == kRgb || buffer.format == kBgr     ? 3
                       : buffer.format == kRgba || buffer.format == kBgra ? 4
                                                                          : 1;
  const BorrowedPixels first(pixels, "pixels", channels);
  buffer.data = first.data;
  buffer.width = first.width;
  buffer.height = first.height;
  buffer.stride = first.stride;
  std::optional<BorrowedPixels> second;
  if (!chroma.is_none()) {
    second.emplace(chroma, "chroma", 2);
    if (second->width != (first.width + 1) / 2 || second->height != (first.height + 1) / 2) {
      RefuseValue("chroma", "must have half the width and half the height of the Y plane");
    }
    buffer.chroma = second->data;
    buffer.chroma_stride = second->stride;
  }
  return ToPython(WithoutGil([&] { return ToRgb(buffer); }));
}

py::tuple Repair(py::handle value, double meters_per_unit) {
  const auto mesh = FromPython<Mesh>(value, "mesh");
  RepairResult result = WithoutGil([&] { return RepairMesh(mesh); });
  const py::object json = ToPython(ToJson(result, meters_per_unit));
  return py::make_tuple(json, result.volume ? ToPython(std::move(result.mesh)) : py::none());
}

void DownloadModels(py::handle models, py::handle progress) {
  const ModelOptions options = ReadModels(models, progress);
  WithoutGil([&] {
    for (const ModelInfo& info : ListModels(options)) FetchModel(info.model, options);
  });
}

}  // namespace

void BindFunctions(py::module_& module) {
  Define(module, "version", Version);
  Define(module, "guess_camera", Camera::Guess, "width", "height");
  Define(module, "crop_camera", Cropped, "camera", "left", "top", "width", "height");
  Define(module, "resize_camera", Resized, "camera", "width", "height");
  Define(module, "upright", Upright, "frame");
  Define(module, "with_image", WithImage, "frame", "image");
  module.def("to_rgb", ConvertToRgb);
  Define(module, "read_mesh", ReadMesh, "path");
  Define(module, "write_mesh", WriteMesh, "mesh", "path");
  module.def("repair_mesh", Repair);
  Define(module, "fuse_scale", Fuse, "evidence");
  Define(module, "read_hand_profile", ReadHandProfile, "path");
  Define(module, "write_hand_profile", WriteHandProfile, "profile", "path");
  Define(module, "list_models", ListModels, "models");
  module.def("download_models", DownloadModels);
}

}  // namespace foodtrack::python
