# What builds the command, one "  - name=version" a line. See docs/building.md.
name: curvesum
channels: [conda-forge, nodefaults]
dependencies:
  # The toolchain.
  - bazel=7.7.1
  - openjdk=25.0.2
  - clangxx=21.1.8
  - lld=21.1.8
  - libgcc-devel_linux-64=14.3.0
  - libstdcxx-devel_linux-64=14.3.0
  - sysroot_linux-64=2.28
  - pkg-config=0.29.2
  - patchelf=0.19.2
  - python=3.12.15
  # The command's libraries.
  - cli11=2.7.2
  - libabseil=20260107.1
  - nlohmann_json=3.12.0
  - openssl=3.6.5
  - zlib=1.3.2
  - zstd=1.5.7
  # conda-forge's Bazel itself runs on these.
  - libgrpc=1.78.1
  - libprotobuf=6.33.5
  # For other targets. They are too small to be worth a list of their own.
  - benchmark=1.9.5
  - gmock=1.17.0
  - grpcio=1.78.1
  - gtest=1.17.0
  - libsodium=1.0.22
  - nanobind=2.12.0
  - prometheus-cpp=1.3.0
  - protobuf=6.33.5
  - simde=0.8.2
