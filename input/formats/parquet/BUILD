load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
    "//verify/pseudonyms:__pkg__",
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
        "//base:status",
        "//input/plugins:loader",
        "//input/storage",
        "//input/typed:table",
    ],
)

curvesum_library(
    name = "libparquet",
    srcs = [
        "arrow_file.cc",
        "exact_schema.cc",
        "group_cursor.cc",
        "libparquet.cc",
        "page_skipping.cc",
        "pandas_index.cc",
        "rewriter.cc",
        "writers_schemas.cc",
    ],
    hdrs = [
        "arrow_file.h",
        "exact_schema.h",
        "group_cursor.h",
        "library_status.h",
        "page_skipping.h",
        "pandas_index.h",
        "rewriter.h",
        "writers_schemas.h",
    ],
    tags = ["manual"],
    deps = [
        ":parquet",
        "//base:status",
        "//base:text",
        "//input:source",
        "//input/storage",
        "//input/typed:table",
        "//table/arrow",
        "@nlohmann_json//:json",
        "@readers//:parquet",
    ],
    alwayslink = True,
)
