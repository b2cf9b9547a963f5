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
    hdrs = ["source.h"],
    deps = [
        "//hash",
        "//table",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

curvesum_library(
    name = "options",
    srcs = ["options.cc"],
    hdrs = ["options.h"],
    deps = [
        "//base:names",
        "//base:status",
        "//input/bytes",
        "//table",
        "//table:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "workers",
    srcs = ["workers.cc"],
    hdrs = ["workers.h"],
    linkopts = ["-pthread"],
    deps = [
        "//base:status",
        "@abseil-cpp//absl/status",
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
        ":options",
        ":source",
        "//base:status",
        "//input/bytes",
        "//input/delimited",
        "//input/json",
        "//input/lines",
        "//input/parquet",
        "//input/text",
        "//input/typed",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

# Sources that wrap another.
curvesum_library(
    name = "wrappers",
    srcs = [
        "adjusted_source.cc",
        "spooled_source.cc",
    ],
    hdrs = [
        "adjusted_source.h",
        "spooled_source.h",
    ],
    deps = [
        ":source",
        "//base:bucket_store",
        "//base:status",
        "//base:text",
        "//table",
        "//table:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

# What a name stands for.
curvesum_library(
    name = "dataset",
    srcs = [
        "database_dataset.cc",
        "dataset.cc",
        "folder_dataset.cc",
    ],
    hdrs = [
        "database_dataset.h",
        "dataset.h",
        "folder_dataset.h",
    ],
    deps = [
        ":file_source",
        ":options",
        ":source",
        ":wrappers",
        "//base:control",
        "//base:status",
        "//base:text",
        "//input/bytes",
        "//input/databases",
        "//input/databases:address",
        "//input/delimited",
        "//input/folders",
        "//input/plugins:loader",
        "//input/typed",
        "//input/typed:table",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
