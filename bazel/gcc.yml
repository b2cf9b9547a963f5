# The compiler for TOOLCHAIN_CC=gcc, in the form of environment.yml.
dependencies:
  - gxx=14.3.0
  - lld=21.1.8
  - sysroot_linux-64=2.28
