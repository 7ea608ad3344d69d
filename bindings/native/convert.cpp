#include "convert.h"

#include "foodtrack/error.h"

namespace foodtrack::python {

void RefuseType(py::handle value, const std::string& name, std::string_view expected) {
  const std::string actual = value.is_none() ? "None" : Py_TYPE(value.ptr())->tp_name;
  throw py::type_error(name + " must be " + std::string(expected) + ", not " + actual);
}

void RefuseValue(const std::string& name, const std::string& problem) {
  throw Error(ErrorCode::kBadInput, name + ' ' + problem);
}

py::object Package(const char* name) {
  const py::object modules = py::reinterpret_borrow<py::object>(PyImport_GetModuleDict());
  return modules["foodtrack"].attr(name);
}

py::list ListOf(py::handle value, const std::string& name) {
  if (py::isinstance<py::str>(value) || !py::isinstance<py::iterable>(value)) {
    RefuseType(value, name, "a list");
  }
  return {py::reinterpret_borrow<py::object>(value)};
}

py::object Convert<std::string_view>::To(std::string_view text) {
  return py::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
}

std::string Convert<std::string>::From(py::handle value, const std::string& name) {
  if (!py::isinstance<py::str>(value)) RefuseType(value, name, "a str");
  return py::str(value);
}

py::object Convert<std::filesystem::path>::To(const std::filesystem::path& path) {
  const py::object text = py::module_::import("os").attr("fsdecode")(py::bytes(path.string()));
  return py::module_::import("pathlib").attr("Path")(text);
}

std::filesystem::path Convert<std::filesystem::path>::From(py::handle value,
                                                           const std::string& name) {
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(value.ptr(), static_cast<void*>(&bytes)) == 0) {
    if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw py::error_already_set();
    PyErr_Clear();
    RefuseType(value, name, "a path");
  }
  return std::string(py::reinterpret_steal<py::bytes>(bytes));
}

}  // namespace foodtrack::python
