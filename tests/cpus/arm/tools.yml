# What cross-compiles for 64-bit Arm and runs the result, beside the Clang of environment.yml.
channels: [conda-forge, nodefaults]
dependencies:
  - qemu-execve-aarch64=10.2.2
  - sysroot_linux-aarch64=2.28
  - libstdcxx-devel_linux-aarch64=14.3.0
  - libgcc-devel_linux-aarch64=14.3.0
