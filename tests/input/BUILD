load("//bazel:rules.bzl", "curvesum_library", "curvesum_test")
load("//tests/fuzz:fuzzer.bzl", "curvesum_fuzzer")

curvesum_library(
    name = "reference",
    testonly = True,
    srcs = [
        "reference.cc",
        "reference_table.cc",
    ],
    hdrs = ["reference.h"],
    deps = [
        "//base:status",
        "//hash",
        "//input:file_source",
        "//input:source",
        "//input/formats/delimited",
        "//input/options",
        "//input/storage",
    ],
)

curvesum_test(
    name = "input_test",
    tags = ["threads"],
    deps = [
        ":reference",
        "//input:file_source",
        "//input/options",
        "//input/storage",
        "//input/text",
    ],
)

curvesum_test(
    name = "json_lines_test",
    size = "small",
    data = ["//input/plugins"],
    deps = [
        "//base:buffer",
        "//input/formats/json",
        "//input/formats/json:line_parser",
        "//input/plugins:loader",
        "//tests/record:naive_json",
    ],
)

curvesum_test(
    name = "file_source_test",
    size = "small",
    deps = [
        "//base:descriptor",
        "//input:file_source",
    ],
)

# The linker takes an inflater from `srcs` before the library's.
[curvesum_test(
    name = name,
    size = "small",
    srcs = ["gzip_test.cc"] + inflater,
    deps = [
        "//base:status",
        "//input/storage",
        "@zlib",
    ],
) for name, inflater in [
    ("gzip_test", []),
    (
        "gzip_by_zlib_test",
        ["//input/storage:inflater_zlib.cc"],
    ),
]]

curvesum_fuzzer(
    name = "input_fuzzer",
    deps = [
        ":reference",
        "//base:text",
        "//input:file_source",
        "//input/options",
        "//record",
    ],
)

curvesum_library(
    name = "arrow_data",
    testonly = True,
    srcs = ["arrow_data.cc"],
    hdrs = ["arrow_data.h"],
    visibility = ["//tests/capi:__pkg__"],
    deps = [
        "//base:status",
        "//input/formats/arrow",
        "//table/arrow",
    ],
)

curvesum_test(
    name = "arrow_test",
    size = "small",
    tags = ["threads"],
    deps = [
        ":arrow_data",
        "//hash",
        "//input/formats/arrow",
    ],
)

curvesum_fuzzer(
    name = "arrow_fuzzer",
    deps = [
        ":arrow_data",
        "//record",
        "//table/arrow",
    ],
)
