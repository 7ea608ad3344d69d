# Builds within FoodTrack, or on its own against an installed one.
cmake_minimum_required(VERSION 3.28)
project(FoodTrackCExamples LANGUAGES C)
if(PROJECT_IS_TOP_LEVEL)
  find_package(FoodTrack REQUIRED COMPONENTS c)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic $<$<BOOL:${FOODTRACK_WERROR}>:-Werror>)

foreach(name measure push_frames green_screen mesh_volume)
  add_executable(c_${name} ${name}.c)
  target_link_libraries(c_${name} PRIVATE FoodTrack::c)
endforeach()
