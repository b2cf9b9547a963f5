load("@rules_python//python:defs.bzl", "py_test")

py_test(
    name = "walkthrough_test",
    srcs = [
        "code_blocks.py",
        "walkthrough_test.py",
    ],
    data = [
        "//cli:curvesum",
        "//docs:walkthrough.md",
        "@databases//:prefix.txt",
    ],
    tags = ["no-sanitizer"],
)
