# What `diff` is timed beside. See tests/repositories.bzl.
name: curvesum-diff-peers
channels: [conda-forge, nodefaults]
dependencies:
  - qsv=14.0.0
