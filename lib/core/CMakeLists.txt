foodtrack_module(core Eigen3::Eigen fmt::fmt opencv_core opencv_imgproc nlohmann_json::nlohmann_json)
target_link_libraries(foodtrack_core PRIVATE glog::glog)
set_source_files_properties(result.cpp PROPERTIES COMPILE_DEFINITIONS FOODTRACK_VERSION="${PROJECT_VERSION}")
