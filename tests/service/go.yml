# The compiler for the Go example. See tests/repositories.bzl.
dependencies:
  - go-nocgo=1.26.3
