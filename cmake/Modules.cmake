function(foodtrack_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare
                                           $<$<BOOL:${FOODTRACK_WERROR}>:-Werror>)
endfunction()

# Compiles the current folder of lib/ once, as the static library foodtrack_<name>. Tests link that,
# and libfoodtrack takes its objects. The arguments are what it depends on.
function(foodtrack_module name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  set(target foodtrack_${name})
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(${target} PUBLIC ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
  foodtrack_warnings(${target})
  target_sources(foodtrack PRIVATE $<TARGET_OBJECTS:${target}>)
  target_link_libraries(foodtrack PRIVATE ${target})
endfunction()

# Builds the current folder of tests/ as the program <name>_test. The arguments are what it links.
function(foodtrack_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  set(target ${name}_test)
  add_executable(${target} ${sources})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE FOODTRACK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  foodtrack_warnings(${target})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_LIST discovered)
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${PROJECT_SOURCE_DIR}/tests/heavy.cmake)
endfunction()

# Runs a Python unittest module of the current folder, with the build's compilers and the further
# NAME=VALUE in its environment. Such a test builds programs without sanitizers, so it is "heavy".
function(foodtrack_script_test name module)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS heavy
                                          ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};${ARGN}")
endfunction()

function(foodtrack_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
