# The S3 server that the tests and the benchmarks start. See tests/repositories.bzl.
name: curvesum-minio
channels: [conda-forge, nodefaults]
dependencies:
  - minio-server=2025.01.20.14.49.07
