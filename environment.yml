# The toolchain and the libraries, one "  - name=version" a line. See docs/building.md.
name: curvesum
channels: [conda-forge, nodefaults]
dependencies:
  - bazel=7.7.1
  - libgrpc=1.78.1
  - libprotobuf=6.33.5
  - libabseil=20260107.1
  - clangxx=21.1.8
  - clang-tools=21.1.8
  - compiler-rt=21.1.8
  - lld=21.1.8
  - gxx=14.3.0
  - sysroot_linux-64=2.28
  - gtest=1.17.0
  - gmock=1.17.0
  - benchmark=1.9.5
  - openssl=3.6.5
  - simde=0.8.2
  - pkg-config=0.29.2
  - patchelf=0.19.2
  - openjdk=25.0.2
  - buildifier=8.5.1
  - grpcurl=1.9.3
  - cli11=2.7.2
  - prometheus-cpp=1.3.0
  - zlib=1.3.2
  - zstd=1.5.7
  - libsodium=1.0.22
  - nanobind=2.12.0
  - python=3.12.15
  - nlohmann_json=3.12.0
  - ruff=0.16.9
  - mypy=1.20.0
  - grpcio=1.78.1
  - protobuf=6.33.5
