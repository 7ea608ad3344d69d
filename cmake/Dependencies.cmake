find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs video features2d calib3d)
find_package(Ceres REQUIRED)
find_package(glog REQUIRED)
find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(assimp REQUIRED)
find_package(Threads REQUIRED)
# The runtime that libtorch and OpenCV use, without the flag that would make Eigen parallel too.
find_library(OPENMP_LIBRARY gomp REQUIRED)

if(FOODTRACK_WITH_CGAL)
  set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE ON)
  find_package(CGAL REQUIRED)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale)

# libtorch's own package also pulls in protobuf, MKL and Kineto. We use only its tensor library.
find_path(ATEN_INCLUDE_DIR ATen/ATen.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(C10_LIBRARY c10 REQUIRED)
add_library(ATen INTERFACE IMPORTED)
target_include_directories(ATen INTERFACE ${ATEN_INCLUDE_DIR})
target_link_libraries(ATen INTERFACE ${TORCH_CPU_LIBRARY} ${C10_LIBRARY})

include(${CMAKE_CURRENT_LIST_DIR}/Wheels.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/OpenVino.cmake)
