add_library(foodtrack_synthetic STATIC shot.cpp solid.cpp)
target_include_directories(foodtrack_synthetic PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(foodtrack_synthetic PUBLIC foodtrack_core)
foodtrack_warnings(foodtrack_synthetic)
