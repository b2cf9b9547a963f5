load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "code_blocks",
    testonly = True,
    srcs = ["code_blocks.py"],
    visibility = ["//tests:__subpackages__"],
)

py_test(
    name = "walkthrough_test",
    srcs = ["walkthrough_test.py"],
    data = [
        "//cli:curvesum",
        "//docs:exports.md",
        "//docs:walkthrough.md",
        "@databases//:prefix.txt",
    ],
    tags = ["no-sanitizer"],
    deps = [
        ":code_blocks",
        "//tests/support:leave_root",
    ],
)
