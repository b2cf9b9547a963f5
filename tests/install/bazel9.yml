# The newest Bazel, which has only Bzlmod. See module_check.py.
name: curvesum-bazel9
channels: [conda-forge, nodefaults]
dependencies:
  - bazel=9.0.0
  - openjdk=25.0.2
