cmake_minimum_required(VERSION 3.28)
project(FoodTrack VERSION 0.1.0 LANGUAGES C CXX)

include(CMakeDependentOption)
option(FOODTRACK_WITH_CGAL "Repair open and crossing meshes with CGAL, which is GPL" ON)
cmake_dependent_option(FOODTRACK_BUILD_TESTS "Build the tests" ON FOODTRACK_WITH_CGAL OFF)
option(FOODTRACK_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# Installed files go on finding their dependencies in the environment that built them.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

add_subdirectory(lib)
add_subdirectory(capi)
add_subdirectory(examples/cli)
add_subdirectory(examples/c)
add_subdirectory(examples/cpp)
if(FOODTRACK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Package.cmake)
