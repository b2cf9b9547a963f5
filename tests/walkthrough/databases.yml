# The databases of docs/walkthrough.md. See tests/repositories.bzl.
name: curvesum-databases
channels: [conda-forge, nodefaults]
dependencies:
  - postgresql=18.6
  - sqlite=3.53.4
  - duckdb-cli=1.5.1
