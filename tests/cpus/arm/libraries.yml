# Arm builds of the libraries of environment.yml, in the same versions, since they share its headers.
channels: [conda-forge, nodefaults]
subdir: linux-aarch64
dependencies:
  - libabseil=20260107.1
  - libiconv=1.18
  - libprotobuf=6.33.5
  - openssl=3.6.5
  - zlib=1.3.2
  - zstd=1.5.7
