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
        "summary.cc",
    ],
    hdrs = [
        "column_sums.h",
        "digest.h",
        "repeat_counter.h",
        "summary.h",
    ],
    deps = [
        "//base:status",
        "//hash",
        "//hash:sum",
        "//input:source",
        "//record",
        "//table",
    ],
)

curvesum_library(
    name = "manifest",
    srcs = [
        "json_entry.cc",
        "manifest.cc",
        "merge.cc",
    ],
    hdrs = [
        "json_entry.h",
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
        "//input/options:flags",
        "//input/options:stored_flags",
        "//verify/sides",
    ],
)

curvesum_library(
    name = "check",
    srcs = [
        "check.cc",
        "check_tables.cc",
        "digest_operand.cc",
        "mismatch.cc",
    ],
    hdrs = [
        "check.h",
        "check_tables.h",
        "digest_operand.h",
        "mismatch.h",
    ],
    deps = [
        ":digest",
        ":manifest",
        "//base:control",
        "//base:json_text",
        "//base:status",
        "//base:text",
        "//hash:sum",
        "//input:dataset",
        "//input:file_source",
        "//input:wrappers",
        "//input/engines",
        "//input/engines:address",
        "//input/options:flags",
        "//input/storage",
        "//verify/job",
        "//verify/report:not_compared",
    ],
)
