# For a build by pip, before project(). The compilers and libraries come from the environment of the
# Python that runs pip, activated or not, or else from the one that is activated.
set(environment $ENV{CONDA_PREFIX})
if(EXISTS ${Python_ROOT_DIR}/include/eigen3)
  set(environment ${Python_ROOT_DIR})
endif()
if(NOT environment OR NOT EXISTS ${environment}/include/ATen)
  message(FATAL_ERROR "pip builds FoodTrack only in an environment made from environment.yml. "
                      "For any other Python, install the wheel that `./run wheel` builds.")
endif()
set(CMAKE_C_COMPILER ${environment}/bin/gcc CACHE FILEPATH "")
set(CMAKE_CXX_COMPILER ${environment}/bin/g++ CACHE FILEPATH "")
list(PREPEND CMAKE_PREFIX_PATH ${environment})
