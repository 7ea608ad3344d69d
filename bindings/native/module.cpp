#include "bind.h"

namespace foodtrack::python {
namespace {

void TranslateError(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Error& error) {
    const py::object type = Package("_errors").attr("BY_STATUS")[ToPython(error.code())];
    PyErr_SetObject(type.ptr(), ToPython(std::string_view(error.what())).ptr());
  }
}

}  // namespace
}  // namespace foodtrack::python

PYBIND11_MODULE(_core, module) {
  using namespace foodtrack::python;
  py::register_local_exception_translator(TranslateError);
  BindGil(module);
  BindFunctions(module);
  BindStages(module);
  BindPipeline(module);
}
