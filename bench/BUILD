load("@rules_python//python:defs.bzl", "py_binary")
load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "support",
    srcs = ["support.cc"],
    hdrs = ["support.h"],
    visibility = [":__subpackages__"],
    deps = ["@google_benchmark//:benchmark"],
)

py_binary(
    name = "ratios",
    srcs = [
        "ratios.py",
        "report.py",
        "timing.py",
        "//bench/cli:sections.py",
        "//bench/hash:sections.py",
    ],
    data = [
        "//bench/hash",
        "//cli:curvesum",
    ],
)
