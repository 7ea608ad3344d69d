#include "gil.h"

#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

#include "convert.h"

namespace foodtrack::python {
namespace {

std::mutex dropped_mutex;
std::vector<PyObject*> dropped;

// Both are guarded by the GIL.
int calls_in_library = 0;
std::optional<std::thread::id> ending_thread;

thread_local int callback_depth = 0;

void Drop(PyObject* object) {
  if (PyGILState_Check() != 0) return Py_DecRef(object);
  const std::scoped_lock lock(dropped_mutex);
  dropped.push_back(object);
}

void ReleaseDropped() {
  std::vector<PyObject*> objects;
  {
    const std::scoped_lock lock(dropped_mutex);
    objects.swap(dropped);
  }
  for (PyObject* object : objects) Py_DecRef(object);
}

// Python kills a thread that asks for the GIL after this point, which would abort C++ code.
void EndOtherThreadsCalls() {
  ending_thread = std::this_thread::get_id();
  while (calls_in_library > 0) {
    const py::gil_scoped_release release;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace

Kept Keep(py::handle object) { return {object.inc_ref().ptr(), Drop}; }

void StopIfEnding() {
  if (!ending_thread || ending_thread == std::this_thread::get_id()) return;
  PyErr_SetNone(PyExc_SystemExit);
  throw py::error_already_set();
}

InLibrary::InLibrary() {
  ++calls_in_library;
  state_ = PyEval_SaveThread();
}

InLibrary::~InLibrary() {
  PyEval_RestoreThread(state_);
  --calls_in_library;
  ReleaseDropped();
}

InPython::InPython() : state_(PyGILState_Ensure()) {
  ++callback_depth;
  ReleaseDropped();
}

InPython::~InPython() {
  --callback_depth;
  PyGILState_Release(state_);
}

ProgressCallback ProgressTo(py::handle report) {
  return [kept = Keep(report)](const Progress& progress) {
    const InPython in_python;
    StopIfEnding();
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    py::handle(kept.get())(ToPython(progress.step), ToPython(progress.fraction));
    return true;
  };
}

LogCallback LogTo(py::handle log) {
  return [kept = Keep(log)](std::string_view line) {
    const InPython in_python;
    py::handle(kept.get())(ToPython(line));
  };
}

void BindGil(py::module_& module) {
  module.def("in_callback", [] { return callback_depth > 0; });
  py::module_::import("atexit").attr("register")(py::cpp_function(EndOtherThreadsCalls));
}

}  // namespace foodtrack::python
