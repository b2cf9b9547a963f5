load("//bazel:rules.bzl", "curvesum_library", "curvesum_test")
load("//tests/fuzz:fuzzer.bzl", "curvesum_fuzzer")

curvesum_test(
    name = "digest_test",
    size = "small",
    deps = [
        "//base:control",
        "//base:status",
        "//input:dataset",
        "//verify:distinct_values",
        "//verify/diff",
        "//verify/manifest:check",
        "//verify/manifest:digest",
    ],
)

curvesum_test(
    name = "repeat_counter_test",
    size = "small",
    deps = [
        "//hash",
        "//verify/manifest:digest",
    ],
)

curvesum_test(
    name = "manifest_test",
    size = "small",
    deps = [
        "//hash",
        "//verify/manifest",
    ],
)

curvesum_fuzzer(
    name = "manifest_fuzzer",
    deps = ["//verify/manifest"],
)

curvesum_library(
    name = "diff_support",
    testonly = True,
    srcs = ["diff_support.cc"],
    hdrs = ["diff_support.h"],
    deps = [
        "//base:status",
        "//hash",
        "//input:workers",
        "//verify/diff",
        "//verify/sides",
        "//verify/sides/remote",
    ],
)

curvesum_test(
    name = "diff_test",
    tags = ["threads"],
    deps = [
        ":diff_support",
        "//base:descriptor",
        "//base:status",
        "//verify/diff",
        "//verify/sides/remote",
    ],
)

curvesum_fuzzer(
    name = "sketch_fuzzer",
    deps = [
        ":diff_support",
        "//base:text",
        "//sketch",
        "//sketch:contents",
        "//verify/diff",
        "//verify/report",
        "//verify/sides",
    ],
)

curvesum_fuzzer(
    name = "remote_fuzzer",
    deps = [
        ":diff_support",
        "//base:text",
        "//verify/diff",
        "//verify/report",
        "//verify/sides/remote",
    ],
)

curvesum_fuzzer(
    name = "tolerance_fuzzer",
    deps = ["//verify/job"],
)

curvesum_fuzzer(
    name = "names_fuzzer",
    deps = [
        "//base:name_pairs",
        "//table",
        "//verify/diff",
    ],
)

curvesum_test(
    name = "row_watch_test",
    size = "small",
    deps = [
        "//input:source",
        "//verify/live",
    ],
)

curvesum_fuzzer(
    name = "sql_fuzzer",
    deps = [
        "//base:text",
        "//input:source",
        "//input/engines/mysql:gtid",
        "//record",
        "//table",
        "//verify/sql",
    ],
)
