# What `./run wheel` needs beside the main environment. It adds a Python of the version asked for.
channels:
  - conda-forge
dependencies:
  # The wheel carries these in place of the main environment's, whose MKL may not be passed on with
  # GPL code, and makes its symbols global to the process. libtorch is of the same version.
  - libtorch 2.10.* cpu_generic*
  - libblas * *openblas
  - libopenblas * openmp*
  - ca-certificates
  # Tools
  - pip
  - scikit-build-core >=1.1
  - patchelf >=0.19
  - binutils
