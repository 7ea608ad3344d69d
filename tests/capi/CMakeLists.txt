foodtrack_test(capi FoodTrack::c foodtrack_synthetic glog::glog)

# Lets a test visit every exported function, so that none can be forgotten.
set(version_script ${PROJECT_SOURCE_DIR}/capi/foodtrack_c.map)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_script})
file(READ ${version_script} script)
string(REGEX MATCHALL "ft_[a-z0-9_]+" functions "${script}")
list(TRANSFORM functions REPLACE ".+" "visit(\"\\0\", \\0);")
string(REPLACE ";;" ";\n" functions "${functions}")
file(CONFIGURE OUTPUT every_function.inc CONTENT "${functions}\n")
target_include_directories(capi_test SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
