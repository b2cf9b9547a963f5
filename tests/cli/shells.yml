# What tries the completion scripts and the manual page. See tests/repositories.bzl.
dependencies:
  - fish=4.6.0
  - groff
  - zsh=5.9
