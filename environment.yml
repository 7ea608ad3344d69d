# Everything that builds, tests and lints FoodTrack. `./run` creates this environment by itself;
# `micromamba create -f environment.yml` or `conda env create` gives the same.
name: foodtrack
channels:
  - conda-forge
dependencies:
  # Toolchain
  - cxx-compiler
  - gxx 15.*
  - binutils # nm and objdump, which check what the libraries export.
  - cmake >=3.28
  - ninja
  - ccache
  - pkg-config
  # Libraries
  - eigen 5.*
  - libopencv 4.13.* headless*
  - libopenvino-intel-cpu-plugin 2026.0.0.* # cmake/OpenVino.cmake names this version too.
  - libopenvino-tensorflow-lite-frontend 2026.0.0.*
  - libtorch 2.10.* cpu*
  - cgal-cpp 6.*
  - ceres-solver 2.2.* cpu*
  - ffmpeg 8.* lgpl*
  - fmt
  - nlohmann_json
  - libcurl
  - openssl
  - cli11
  - indicators
  - assimp
  - pybind11 3.*
  - python 3.12.*
  - pip
  # The Python package and its examples
  - scikit-build-core >=1
  - numpy
  - pillow
  - tqdm
  - trimesh
  - distributed
  - ipykernel
  # Tests and linters
  - gtest
  - gmock
  - benchmark
  - cpp-httplib
  - pytest
  - nbclient
  - clang-format 22.*
  - clang-tools 22.*
  - clang-22 # The compiler's own headers, such as stddef.h, without which clang-tidy cannot parse.
  - ruff
  - mypy
