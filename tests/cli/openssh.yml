# The server and client for diffs over ssh, and a list of users for that server alone. See
# tests/repositories.bzl.
dependencies:
  - nss_wrapper=1.1
  - openssh=10.5
