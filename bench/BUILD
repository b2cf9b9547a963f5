load("@rules_python//python:defs.bzl", "py_binary")
load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "each_field",
    hdrs = ["each_field.h"],
    visibility = [
        ":__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["//field/internal:interface"],
)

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
        "peers.py",
        "ratios.py",
        "report.py",
        "timing.py",
        "//bench/cli:sections.py",
        "//bench/curve:sections.py",
        "//bench/hash:sections.py",
        "//bench/invert:sections.py",
        "//bench/python:sections.py",
        "//bench/service:sections.py",
    ],
    data = [
        "//bench/curve",
        "//bench/hash",
        "//bench/invert",
        "//bench/python:measure.py",
        "//bench/service:load",
        "//cli:curvesum",
        "//python:package",
        "//service:curvesum-server",
        "@pypi//:folder.txt",
        "@spark_java//:prefix.txt",
    ],
)
