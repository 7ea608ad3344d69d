find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(foodtrack_bench ${sources})
target_include_directories(foodtrack_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(foodtrack_bench PRIVATE FOODTRACK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(foodtrack_bench PRIVATE foodtrack_pipeline foodtrack_io foodtrack_nn GTest::gtest
                                              benchmark::benchmark_main)
foodtrack_warnings(foodtrack_bench)
