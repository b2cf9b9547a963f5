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
        "summary.h",
        "total.h",
    ],
    deps = [
        "//base:status",
        "//hash",
        "//hash:sum",
        "//input:source",
        "//input:wrappers",
        "//input/storage",
        "//record",
        "//table",
        "//verify/job",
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
        "merge.cc",
    ],
    hdrs = [
        "json_input.h",
        "json_output.h",
        "manifest.h",
        "merge.h",
    ],
    deps = [
        ":digest",
        "//base:json_cursor",
        "//base:json_text",
        "//base:status",
        "//base:text",
        "//hash",
        "//hash:sum",
        "//input:file_source",
        "//record",
        "//table",
        "//verify/job",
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
        "mismatch.cc",
    ],
    hdrs = [
        "check.h",
        "check_tables.h",
        "mismatch.h",
    ],
    deps = [
        ":digest",
        ":manifest",
        "//base:json_text",
        "//base:status",
        "//base:text",
        "//input:dataset",
        "//input:file_source",
        "//input/engines:address",
        "//input/storage",
        "//verify/job",
        "//verify/report:not_compared",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
