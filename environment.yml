# Everything that builds and tests the project, without root: see docs/install.md.
name: kmeans_mpi
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - make
  # The program
  - openmpi
  - libboost-devel
  - libboost-mpi
  - libhwy
  - fmt
  - nlohmann_json
  - fast_float
  - zlib
  - hdf5
  - libpng
  - libjpeg-turbo
  - lcms2
  # kmeans_plot
  - python >=3.9
  - matplotlib-base
  # The tests
  - gtest
  - gmock
  - pytest
  - scikit-learn
  - h5py
  - pillow
