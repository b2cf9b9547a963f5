# The linters, in the form of environment.yml. Clang's tools read its precompiled headers, so they
# must have the version that it has there.
dependencies:
  - buildifier=8.5.1
  - clang-tools=21.1.8
  - mypy=1.20.0
  - python=3.12.15
  - ruff=0.16.9
