if(NOT FOODTRACK_BUILD_PYTHON)
  return()
endif()
find_package(Python REQUIRED COMPONENTS Interpreter)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  string(REPLACE test_ Python. name ${name})
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -m pytest -q ${file})
  # A deadlock must fail, and not hang.
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endforeach()
