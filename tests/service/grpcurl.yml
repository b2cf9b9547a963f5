# A client that knows the server only by reflection. See tests/repositories.bzl.
dependencies:
  - grpcurl=1.9.3
