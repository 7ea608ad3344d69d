#pragma once

#include <cstdint>

#include "convert.h"
#include "foodtrack/frame.h"
#include "foodtrack/mesh.h"

// The values that are NumPy arrays in Python. foodtrack/_arrays.py checks what comes in.
namespace foodtrack::python {

/// An empty image is None. Going out, the array is a read-only view of the library's pixels. Coming
/// in, a read-only array is shared, and a writable one is copied, since the library keeps it.
template <typename T, int Channels>
struct Convert<Image<T, Channels>> {
  static py::object To(Image<T, Channels> image);
  static Image<T, Channels> From(py::handle value, const std::string& name);
};

/// Bytes that are read only during the call, and so are shared even if they are writable.
struct BorrowedPixels {
  BorrowedPixels(py::handle value, const std::string& name, int channels);
  py::object array;
  const std::uint8_t* data;
  int width;
  int height;
  std::ptrdiff_t stride;
};

template <>
struct Convert<Rigid3d> {
  static py::object To(const Rigid3d& pose);
  static Rigid3d From(py::handle value, const std::string& name);
};

template <>
struct Convert<decltype(Hand::joints_px)> {
  using Joints = decltype(Hand::joints_px);
  static py::object To(const Joints& joints);
  static Joints From(py::handle value, const std::string& name);
};

/// Going out, the arrays take over the mesh's memory.
template <>
struct Convert<Mesh> {
  static py::object To(Mesh mesh);
  static Mesh From(py::handle value, const std::string& name);
};

}  // namespace foodtrack::python
