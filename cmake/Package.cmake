# Installs the libraries and headers, with a CMake package and pkg-config files that name no
# absolute path of the prefix, so that it can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/FoodTrack)
install(TARGETS foodtrack foodtrack_c EXPORT FoodTrackTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/foodtrack TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

install(EXPORT FoodTrackTargets NAMESPACE FoodTrack:: DESTINATION ${package_dir})
configure_package_config_file(cmake/FoodTrackConfig.cmake.in FoodTrackConfig.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(FoodTrackConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/FoodTrackConfig.cmake ${PROJECT_BINARY_DIR}/FoodTrackConfigVersion.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(name foodtrack foodtrack-cpp)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
