#include "arrays.h"

#include <pybind11/numpy.h>

#include <algorithm>
#include <cstring>

#include "foodtrack/mesh_repair.h"
#include "foodtrack/pose.h"
#include "gil.h"

namespace foodtrack::python {
namespace {

using namespace py::literals;

py::object Checker(const char* name) { return py::module_::import("foodtrack._arrays").attr(name); }

template <typename T>
py::capsule Own(std::unique_ptr<T> value) {
  py::capsule owner(value.get(), [](void* pointer) { delete static_cast<T*>(pointer); });
  std::ignore = value.release();
  return owner;
}

/// Each row is so many numbers of this type, with no padding.
template <typename Number, typename Row>
py::array ToTable(std::vector<Row> rows) {
  const std::vector<std::size_t> shape = {rows.size(), sizeof(Row) / sizeof(Number)};
  const void* data = rows.data();
  return {py::dtype::of<Number>(), shape, data,
          Own(std::make_unique<std::vector<Row>>(std::move(rows)))};
}

template <typename Number, typename Row>
std::vector<Row> FromTable(py::handle value, const std::string& name,
                           std::optional<int> count = std::nullopt) {
  const py::array array = Checker("table")(value, name, py::dtype::of<Number>(), ToPython(count),
                                           sizeof(Row) / sizeof(Number));
  std::vector<Row> rows(array.shape(0));
  if (!rows.empty()) std::memcpy(static_cast<void*>(rows.data()), array.data(), array.nbytes());
  return rows;
}

using PoseRow = std::array<double, 4>;

}  // namespace

template <typename T, int Channels>
py::object Convert<Image<T, Channels>>::To(Image<T, Channels> image) {
  if (image.empty()) return py::none();
  constexpr py::ssize_t kSize = sizeof(T);
  std::vector<py::ssize_t> shape = {image.height(), image.width(), Channels};
  std::vector<py::ssize_t> strides = {image.stride() * kSize, Channels * kSize, kSize};
  shape.resize(Channels == 1 ? 2 : 3);
  strides.resize(shape.size());
  const T* data = image.row(0);
  py::array array(py::dtype::of<T>(), shape, strides, data,
                  Own(std::make_unique<Image<T, Channels>>(std::move(image))));
  array.attr("setflags")("write"_a = false);
  return array;
}

template <typename T, int Channels>
Image<T, Channels> Convert<Image<T, Channels>>::From(py::handle value, const std::string& name) {
  if (value.is_none()) return {};
  const py::array array =
      Checker("pixels")(value, name, py::dtype::of<T>(), Channels, "kept"_a = true);
  // The library never writes to an image that it was handed.
  T* data = const_cast<T*>(static_cast<const T*>(array.data()));
  return {std::shared_ptr<T>(Keep(array), data), static_cast<int>(array.shape(1)),
          static_cast<int>(array.shape(0)), array.strides(0) / array.itemsize()};
}

template struct Convert<RgbImage>;
template struct Convert<FloatImage>;
template struct Convert<LabelImage>;

BorrowedPixels::BorrowedPixels(py::handle value, const std::string& name, int channels)
    : array(Checker("pixels")(value, name, "uint8", channels, "kept"_a = false)) {
  const py::array view = array;
  data = static_cast<const std::uint8_t*>(view.data());
  width = static_cast<int>(view.shape(1));
  height = static_cast<int>(view.shape(0));
  stride = view.strides(0);
}

py::object Convert<Rigid3d>::To(const Rigid3d& pose) {
  std::vector<PoseRow> rows(4);
  for (int y = 0; y < 4; ++y) Eigen::RowVector4d::Map(rows[y].data()) = pose.matrix().row(y);
  return ToTable<double>(std::move(rows));
}

Rigid3d Convert<Rigid3d>::From(py::handle value, const std::string& name) {
  const auto rows = FromTable<double, PoseRow>(value, name, 4);
  Eigen::Matrix4d matrix;
  for (int y = 0; y < 4; ++y) matrix.row(y) = Eigen::RowVector4d::Map(rows[y].data());
  return PoseFromMatrix(matrix, name);
}

py::object Convert<decltype(Hand::joints_px)>::To(const Joints& joints) {
  return ToTable<float>(std::vector(joints.begin(), joints.end()));
}

auto Convert<decltype(Hand::joints_px)>::From(py::handle value, const std::string& name) -> Joints {
  Joints joints;
  std::ranges::copy(FromTable<float, Eigen::Vector3f>(value, name, Hand::kJoints), joints.begin());
  return joints;
}

py::object Convert<Mesh>::To(Mesh mesh) {
  py::object colors = py::none();
  if (!mesh.colors.empty()) colors = ToTable<std::uint8_t>(std::move(mesh.colors));
  return Package("Mesh")(ToTable<double>(std::move(mesh.vertices)),
                         ToTable<int>(std::move(mesh.triangles)), colors);
}

Mesh Convert<Mesh>::From(py::handle value, const std::string& name) {
  if (!py::isinstance(value, Package("Mesh"))) RefuseType(value, name, "a foodtrack.Mesh");
  Mesh mesh{FromTable<double, Eigen::Vector3d>(value.attr("vertices"), name + ".vertices"),
            FromTable<int, std::array<int, 3>>(value.attr("triangles"), name + ".triangles")};
  const int count = static_cast<int>(mesh.vertices.size());
  if (const py::object colors = value.attr("colors"); !colors.is_none()) {
    mesh.colors =
        FromTable<std::uint8_t, std::array<std::uint8_t, 3>>(colors, name + ".colors", count);
  }
  if (!mesh.triangles.empty()) ValidateMesh(mesh);
  return mesh;
}

}  // namespace foodtrack::python
