# The tools that read Clang's coverage data, in the form of environment.yml. They must have the
# version that Clang has there.
dependencies:
  - llvm-tools=21.1.8
