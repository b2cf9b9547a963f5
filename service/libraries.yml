# The libraries that only the server needs. See bazel/prefix.bzl.
name: curvesum-server
channels: [conda-forge, nodefaults]
dependencies:
  - libevent=2.1.12
  - libnghttp2=1.68.1
  # A process has one copy of it, so it is as in environment.yml.
  - openssl=3.6.5
