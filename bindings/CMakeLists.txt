find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 3 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
python_add_library(foodtrack_python MODULE WITH_SOABI ${sources})
target_link_libraries(foodtrack_python PRIVATE FoodTrack::foodtrack pybind11::headers)
# pybind11 shares its tables with every module of the same name here, such as PyTorch's. The
# self-contained wheel has a C++ runtime of its own, and must not.
target_compile_definitions(foodtrack_python PRIVATE PYBIND11_COMPILER_TYPE="foodtrack")
foodtrack_warnings(foodtrack_python)

set(package ${PROJECT_BINARY_DIR}/python/foodtrack)
set_target_properties(foodtrack_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON INSTALL_RPATH $ORIGIN/_native/lib)

if(SKBUILD)
  install(TARGETS foodtrack_python DESTINATION foodtrack)
  install(FILES _foodtrack_command.py DESTINATION .)
  return()
endif()

# The package as pip would lay it out, in links, for `./run exec python` and the tests.
add_dependencies(foodtrack_python foodtrack_cli)
file(GLOB stale ${package}/*.py)
file(REMOVE ${stale} ${package}/py.typed)
file(MAKE_DIRECTORY ${package}/_native)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py foodtrack/*.py foodtrack/*.pyi foodtrack/py.typed)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${package}/../${file} SYMBOLIC)
endforeach()
foreach(folder bin share)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${folder} ${package}/_native/${folder} SYMBOLIC)
endforeach()
