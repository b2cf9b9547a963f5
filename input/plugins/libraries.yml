# The libraries that read Parquet, JSON, buckets and databases. See repositories.bzl.
name: curvesum-readers
channels: [conda-forge, nodefaults]
dependencies:
  - libparquet=24.0.0
  - libarrow=24.0.0
  - aws-sdk-cpp=1.11.833
  - libpq=18.6
  - mariadb-connector-c=3.4.8
  - libsqlite=3.53.4
  - libadbc-driver-manager=1.10.0
  - simdjson=4.6.11
  # A process has one copy of each of these, so they are as in environment.yml.
  - libabseil=20260107.1
  - libgrpc=1.78.1
  - libprotobuf=6.33.5
  - openssl=3.6.5
  - zlib=1.3.2
  - zstd=1.5.7
