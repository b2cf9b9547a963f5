load("@rules_python//python:defs.bzl", "py_library")
load("//bazel:rules.bzl", "curvesum_library")

package(
    default_testonly = True,
    default_visibility = [
        "//bench:__subpackages__",
        "//tests:__subpackages__",
    ],
)

# The fixtures alone, for tests of only the native back ends.
curvesum_library(
    name = "settings",
    srcs = ["backends.cc"],
    hdrs = ["backends.h"],
    deps = [
        "//curve/internal",
        "//field/internal",
        "@googletest//:gtest",
    ],
)

curvesum_library(
    name = "backends",
    deps = [
        ":settings",
        "//curve/internal:kernels_simde",
        "//curve/internal:multiply_kernels_simde",
        "//field/internal:kernels_simde",
        "//hash/internal:kernels_simde",
        "//invert/internal:kernels_simde",
    ],
)

curvesum_library(
    name = "elements",
    srcs = ["elements.cc"],
    hdrs = [
        "elements.h",
        "outputs.h",
    ],
    deps = [
        "//field/internal",
    ],
)

curvesum_library(
    name = "child_process",
    srcs = ["child_process.cc"],
    hdrs = ["child_process.h"],
    deps = ["@googletest//:gtest"],
)

curvesum_library(
    name = "vectors",
    srcs = ["vectors.cc"],
    hdrs = ["vectors.h"],
    data = ["//tests/vectors"],
    deps = [
        "//field/internal",
        "@nlohmann_json//:json",
    ],
)

curvesum_library(
    name = "support",
    deps = [
        ":backends",
        ":elements",
        ":vectors",
    ],
)

py_library(
    name = "leave_root",
    srcs = ["leave_root.py"],
    visibility = ["//tests:__subpackages__"],
)

py_library(
    name = "servers",
    srcs = [
        "proxy.py",
        "replicas.py",
        "servers.py",
        "traffic.py",
    ],
    data = ["@databases//:prefix.txt"],
    visibility = [
        "//bench:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [":leave_root"],
)

py_library(
    name = "buckets",
    srcs = ["buckets.py"],
    data = ["@minio//:prefix.txt"],
    deps = [":servers"],
)
