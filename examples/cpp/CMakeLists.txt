add_executable(measure_example measure.cpp)
target_link_libraries(measure_example PRIVATE FoodTrack::foodtrack)
foodtrack_warnings(measure_example)
