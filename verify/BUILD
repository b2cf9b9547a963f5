load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//capi:__pkg__",
    "//cli:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

curvesum_library(
    name = "summary",
    srcs = ["recipe.cc"],
    hdrs = [
        "recipe.h",
        "summary.h",
    ],
    deps = [
        "//hash",
        "//input:options",
        "//table",
        "//table:records",
    ],
)

curvesum_library(
    name = "digest",
    srcs = [
        "column_sums.cc",
        "digest.cc",
        "repeat_counter.cc",
        "total.cc",
    ],
    hdrs = [
        "column_sums.h",
        "digest.h",
        "repeat_counter.h",
        "total.h",
    ],
    deps = [
        ":readings",
        ":summary",
        "//base:status",
        "//hash:sum",
        "//input:source",
        "//input:wrappers",
        "//input/bytes",
        "//table",
        "//table:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "manifest",
    srcs = [
        "json_input.cc",
        "json_output.cc",
        "manifest.cc",
    ],
    hdrs = [
        "json_input.h",
        "json_output.h",
        "manifest.h",
    ],
    deps = [
        ":summary",
        "//base:json_cursor",
        "//base:json_text",
        "//base:status",
        "//base:text",
        "//input:file_source",
        "//table",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "check",
    srcs = [
        "check.cc",
        "check_tables.cc",
        "differences.cc",
    ],
    hdrs = [
        "check.h",
        "check_tables.h",
        "differences.h",
    ],
    deps = [
        ":digest",
        ":manifest",
        ":readings",
        ":summary",
        "//base:json_text",
        "//base:status",
        "//base:text",
        "//input:dataset",
        "//input:file_source",
        "//input/bytes",
        "//input/databases:address",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "merge",
    srcs = ["merge.cc"],
    hdrs = ["merge.h"],
    deps = [
        ":manifest",
        "//base:status",
        "//base:text",
        "//hash",
        "//hash:sum",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

# From a dataset and its flags to its sources.
curvesum_library(
    name = "readings",
    srcs = [
        "not_compared.cc",
        "readings.cc",
        "table_flags.cc",
        "table_pairs.cc",
    ],
    hdrs = [
        "not_compared.h",
        "readings.h",
        "table_flags.h",
        "table_pairs.h",
    ],
    deps = [
        ":summary",
        "//base:control",
        "//base:status",
        "//base:text",
        "//input:dataset",
        "//input:file_source",
        "//input:options",
        "//input:source",
        "//input/bytes",
        "//input/databases",
        "//table",
        "//table:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "distinct_values",
    srcs = ["distinct_values.cc"],
    hdrs = ["distinct_values.h"],
    deps = [
        ":readings",
        ":summary",
        "//base:status",
        "//input/bytes",
        "//table:records",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
