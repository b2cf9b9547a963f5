load("//bazel:rules.bzl", "curvesum_library")

exports_files(["exports.map"])

# Free of Python's headers, so that a build for another Python does not compile it again.
curvesum_library(
    name = "arrow",
    srcs = [
        "arrow_column.cc",
        "arrow_hashers.cc",
        "arrow_stream.cc",
        "arrow_type.cc",
    ],
    hdrs = [
        "arrow_abi.h",
        "arrow_column.h",
        "arrow_hashers.h",
        "arrow_stream.h",
        "arrow_type.h",
    ],
    deps = [
        "//hash",
        "//hash/internal:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "module",
    srcs = [
        "bind_arrow.cc",
        "bind_hash.cc",
    ],
    hdrs = ["binding.h"],
    copts = ["-fvisibility=hidden"],
    visibility = ["//python:__pkg__"],
    deps = [
        ":arrow",
        "//bazel:usable_cpus",
        "//bazel:version",
        "//hash",
        "//hash/internal:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nanobind",
    ],
    alwayslink = True,
)
