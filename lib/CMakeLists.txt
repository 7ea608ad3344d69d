add_library(foodtrack SHARED)
add_library(FoodTrack::foodtrack ALIAS foodtrack)
target_include_directories(foodtrack PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(foodtrack PUBLIC cxx_std_20)
# An installed FoodTrack::c leads here too, and its users need not have Eigen.
target_link_libraries(foodtrack PUBLIC $<TARGET_NAME_IF_EXISTS:Eigen3::Eigen>)
target_link_options(foodtrack PRIVATE LINKER:--as-needed)
# The C++ ABI holds only within a minor release.
set_target_properties(foodtrack PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

foodtrack_add_subfolders()
