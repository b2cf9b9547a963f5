# What builds the examples that link libcurvesum.so. See tests/repositories.bzl.
dependencies:
  - cmake=3.31
  - make=4.4.1
  - pkg-config=0.29.2
