file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/foodtrack_c.map)

add_library(foodtrack_c SHARED ${sources})
add_library(FoodTrack::c ALIAS foodtrack_c)
target_include_directories(foodtrack_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(foodtrack_c PRIVATE FoodTrack::foodtrack fmt::fmt)
target_link_options(foodtrack_c PRIVATE LINKER:--version-script=${version_script} LINKER:--no-undefined-version)
set_source_files_properties(status.cpp PROPERTIES COMPILE_DEFINITIONS FOODTRACK_VERSION="${PROJECT_VERSION}")
# The soname is that of the ABI, and does not follow the project's version.
set_target_properties(foodtrack_c PROPERTIES SOVERSION 1 EXPORT_NAME c INSTALL_RPATH $ORIGIN
                                             LINK_DEPENDS ${version_script} CXX_VISIBILITY_PRESET hidden)
foodtrack_warnings(foodtrack_c)
