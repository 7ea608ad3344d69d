# Builds within FoodTrack, or on its own against an installed one.
cmake_minimum_required(VERSION 3.28)
project(FoodTrackCppExamples LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(FoodTrack REQUIRED)
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${FOODTRACK_WERROR}>:-Werror>)

foreach(name measure push_frames)
  add_executable(cpp_${name} ${name}.cpp)
  target_link_libraries(cpp_${name} PRIVATE FoodTrack::foodtrack)
endforeach()
