# What the taint test needs. Memcheck cannot start with a stripped dynamic loader, as most systems
# have, so the test runs on the sysroot's.
dependencies:
  - valgrind=3.27.1
  - sysroot_linux-64=2.28
