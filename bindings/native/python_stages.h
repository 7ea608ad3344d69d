#pragma once

#include <pybind11/pybind11.h>

#include "foodtrack/pipeline.h"

namespace foodtrack::python {

/// Sets each member of `stages` that `given` names: to nothing for None, to one of the library's
/// own stages, or to a Python object, which is kept alive and called under the GIL.
void Replace(const pybind11::dict& given, Stages& stages);

}  // namespace foodtrack::python
