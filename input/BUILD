load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//capi:__pkg__",
    "//cli:__subpackages__",
    "//input:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

curvesum_library(
    name = "source",
    hdrs = [
        "feed.h",
        "source.h",
        "table_rules.h",
    ],
    deps = [
        "//base:interface",
        "//record",
        "//table",
    ],
)

curvesum_library(
    name = "workers",
    srcs = ["workers.cc"],
    hdrs = ["workers.h"],
    linkopts = ["-pthread"],
    deps = [
        "//base:status",
    ],
)

# Files and pipes, in every format.
curvesum_library(
    name = "file_source",
    srcs = [
        "file_kinds.cc",
        "file_source.cc",
    ],
    hdrs = [
        "file_kinds.h",
        "file_source.h",
    ],
    deps = [
        ":source",
        "//base:status",
        "//input/formats/delimited",
        "//input/formats/json",
        "//input/formats/lines",
        "//input/formats/parquet",
        "//input/options",
        "//input/storage",
        "//input/text",
        "//input/typed",
    ],
)

# Sources that wrap another.
curvesum_library(
    name = "wrappers",
    srcs = [
        "adjusted_source.cc",
        "observed_source.cc",
        "spooled_source.cc",
    ],
    hdrs = [
        "adjusted_source.h",
        "observed_source.h",
        "spooled_source.h",
    ],
    deps = [
        ":source",
        "//base:bucket_store",
        "//base:status",
        "//base:text",
        "//record",
        "//table",
    ],
)

# What a name stands for.
curvesum_library(
    name = "dataset",
    srcs = [
        "database_dataset.cc",
        "database_session.cc",
        "dataset.cc",
        "folder_dataset.cc",
    ],
    hdrs = [
        "database_session.h",
        "dataset.h",
    ],
    deps = [
        ":file_source",
        ":source",
        ":wrappers",
        "//base:control",
        "//base:interface",
        "//base:status",
        "//base:text",
        "//input/engines",
        "//input/engines:address",
        "//input/folders",
        "//input/formats/delimited",
        "//input/formats/tree",
        "//input/options",
        "//input/options:flags",
        "//input/plugins:loader",
        "//input/storage",
        "//input/typed",
        "//input/typed:table",
        "//record",
    ],
)
