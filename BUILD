exports_files([
    "LICENSE",
    "MODULE.bazel",
    "README.md",
    "pyproject.toml",
])
