load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

curvesum_library(
    name = "distinct_values",
    srcs = ["distinct_values.cc"],
    hdrs = ["distinct_values.h"],
    deps = [
        "//base:status",
        "//input:dataset",
        "//record",
        "//verify/job",
    ],
)
