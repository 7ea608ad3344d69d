find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(foodtrack_cli ${sources})
target_link_libraries(foodtrack_cli PRIVATE FoodTrack::foodtrack CLI11::CLI11 indicators::indicators fmt::fmt
                                            nlohmann_json::nlohmann_json)
foodtrack_warnings(foodtrack_cli)

# The command finds the library and the sample from its own place, so that a prefix can be moved.
set(sample ${CMAKE_INSTALL_DATADIR}/foodtrack/sample)
file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH sample_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/foodtrack/sample)
set_target_properties(foodtrack_cli PROPERTIES OUTPUT_NAME foodtrack INSTALL_RPATH $ORIGIN/${lib_from_bin})
target_compile_definitions(foodtrack_cli PRIVATE CLI11_COMPILE FOODTRACK_SAMPLE_FROM_BIN="${sample_from_bin}")

cmake_path(APPEND CMAKE_RUNTIME_OUTPUT_DIRECTORY ${sample_from_bin} OUTPUT_VARIABLE built_sample)
cmake_path(GET built_sample PARENT_PATH built_data)
file(MAKE_DIRECTORY ${built_data})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples/sample ${built_sample} SYMBOLIC)

install(TARGETS foodtrack_cli)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples/sample/ DESTINATION ${sample})
