# Downloads a Python wheel into the folder, unless FOODTRACK_<NAME>_WHEEL gives one. Wheels are only
# unpacked, so one fixed platform serves every host.
function(foodtrack_get_wheel name version folder out_wheel)
  string(TOUPPER FOODTRACK_${name}_WHEEL given)
  set(wheel ${${given}})
  if(NOT wheel)
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    message(STATUS "Downloading ${name} ${version}")
    execute_process(
      COMMAND ${Python3_EXECUTABLE} -m pip download ${name}==${version} --dest ${folder} --no-deps
              --only-binary=:all: --platform manylinux_2_28_x86_64 --python-version 3.12
              --implementation cp --abi cp312 --quiet --disable-pip-version-check
      RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR "pip could not download ${name} ${version}. To build offline, pass "
                          "-D${given}=<a wheel of that version>.")
    endif()
    file(GLOB wheel ${folder}/${name}-*.whl)
  endif()
  set(${out_wheel} ${wheel} PARENT_SCOPE)
endfunction()
