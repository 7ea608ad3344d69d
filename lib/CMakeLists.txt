add_library(foodtrack SHARED)
add_library(FoodTrack::foodtrack ALIAS foodtrack)
target_include_directories(foodtrack PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(foodtrack PUBLIC cxx_std_20)
target_link_libraries(foodtrack PUBLIC Eigen3::Eigen)
target_link_options(foodtrack PRIVATE LINKER:--as-needed)

foodtrack_add_subfolders()
