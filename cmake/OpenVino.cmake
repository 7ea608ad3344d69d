# The target OpenVino. The environment has the runtime, which OpenCV and FFmpeg use too, without its
# headers. Those come from Intel's wheel of the same version.

set(FOODTRACK_OPENVINO_WHEEL "" CACHE FILEPATH "An openvino 2026.0.0 wheel, to build without pip")

block()
  set(version 2026.0.0)
  find_library(OPENVINO_LIBRARY libopenvino.so.${version} REQUIRED)
  set(folder ${PROJECT_BINARY_DIR}/openvino-${version})
  if(NOT EXISTS ${folder})
    set(scratch ${folder}.incomplete)
    foodtrack_get_wheel(openvino ${version} ${scratch} wheel)
    file(ARCHIVE_EXTRACT INPUT ${wheel} DESTINATION ${scratch} PATTERNS openvino/include/openvino)
    file(RENAME ${scratch}/openvino/include ${folder})
    file(REMOVE_RECURSE ${scratch})
  endif()
  add_library(OpenVino INTERFACE IMPORTED)
  target_include_directories(OpenVino INTERFACE ${folder})
  target_link_libraries(OpenVino INTERFACE ${OPENVINO_LIBRARY})
endblock()
