#pragma once

#include "gil.h"
#include "records.h"

// foodtrack._core is private. It takes and gives the package's dataclasses, and the package gives
// it names, documentation, defaults and locks.
namespace foodtrack::python {

void BindStages(py::module_& module);
void BindPipeline(py::module_& module);
void BindFunctions(py::module_& module);

inline ModelOptions ReadModels(py::handle models, py::handle progress) {
  auto options = FromPython<ModelOptions>(models, "models");
  options.on_progress = ProgressTo(progress);
  return options;
}

}  // namespace foodtrack::python
