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
        "//input/plugins:loader",
        "//input/storage",
        "//input/typed:table",
    ],
)

curvesum_library(
    name = "libparquet",
    srcs = [
        "exact_schema.cc",
        "libparquet.cc",
        "pandas_index.cc",
    ],
    hdrs = [
        "exact_schema.h",
        "pandas_index.h",
    ],
    tags = ["manual"],
    deps = [
        ":parquet",
        "//base:status",
        "//base:text",
        "//input/typed:table",
        "//table/arrow",
        "@nlohmann_json//:json",
        "@readers//:parquet",
    ],
    alwayslink = True,
)
