load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "parquet",
    srcs = [
        "parquet_table.cc",
    ],
    hdrs = [
        "parquet_table.h",
    ],
    deps = [
        "//base:descriptor",
        "//base:status",
        "//input/bytes",
        "//input/plugins:loader",
        "//input/typed:table",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

curvesum_library(
    name = "libparquet",
    srcs = [
        "exact_schema.cc",
        "libparquet.cc",
    ],
    hdrs = [
        "exact_schema.h",
    ],
    tags = ["manual"],
    deps = [
        ":parquet",
        "//base:status",
        "//input/typed:table",
        "//table/arrow",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@readers//:parquet",
    ],
    alwayslink = True,
)
