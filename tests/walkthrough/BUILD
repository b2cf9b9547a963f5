load("@rules_python//python:defs.bzl", "py_binary", "py_library", "py_test")
load("//bazel:rules.bzl", "curvesum_test")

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

py_binary(
    name = "cpp_blocks",
    srcs = ["cpp_blocks.py"],
)

genrule(
    name = "cpp_examples",
    srcs = ["//docs:manual"],
    outs = ["cpp_examples.inc"],
    cmd = "$(execpath :cpp_blocks) $(SRCS) > $@",
    tools = [":cpp_blocks"],
)

curvesum_test(
    name = "cpp_test",
    srcs = [
        "cpp_examples.inc",
        "cpp_test.cc",
    ],
    copts = ["-Wno-unused-variable"],
    tags = ["no-sanitizer"],
    deps = [
        "//curve",
        "//hash",
        "//invert",
        "//oprf",
        "//service:client",
        "//service:grpc_service",
        "//sketch",
        "@grpc//:grpc++",
    ],
)
