#pragma once

#include <pybind11/pybind11.h>

#include <memory>

#include "foodtrack/progress.h"

// Every crossing between Python and the library goes through this file. The rule that keeps it free
// of deadlocks: whoever holds the GIL never waits for the library.
namespace foodtrack::python {

namespace py = pybind11;

/// A reference that any thread may copy or drop. Without the GIL it does not wait for it, but
/// leaves the object to the next crossing.
using Kept = std::shared_ptr<PyObject>;
Kept Keep(py::handle object);

/// Raises SystemExit in a daemon thread once Python is ending.
void StopIfEnding();

/// Releases the GIL while it lives. Python does not end before it does.
class InLibrary {
 public:
  InLibrary();
  ~InLibrary();
  InLibrary(const InLibrary&) = delete;
  InLibrary& operator=(const InLibrary&) = delete;

 private:
  PyThreadState* state_;
};

/// Takes the GIL while it lives, on any thread.
class InPython {
 public:
  InPython();
  ~InPython();
  InPython(const InPython&) = delete;
  InPython& operator=(const InPython&) = delete;

 private:
  PyGILState_STATE state_;
};

template <typename Work>
auto WithoutGil(const Work& work) {
  StopIfEnding();
  const InLibrary in_library;
  return work();
}

/// Calls `report(step, fraction)`, and notices Ctrl-C. What is raised passes through the library.
ProgressCallback ProgressTo(py::handle report);
LogCallback LogTo(py::handle log);

void BindGil(py::module_& module);

}  // namespace foodtrack::python
