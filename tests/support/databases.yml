# The databases that the tests and the benchmarks start. See tests/repositories.bzl.
name: curvesum-databases
channels: [conda-forge, nodefaults]
dependencies:
  - postgresql=18.6
  - mysql-server=9.6.0
  - mysql-client=9.6.0
  - sqlite=3.53.4
  - duckdb-cli=1.5.1
  - libduckdb=1.5.1
