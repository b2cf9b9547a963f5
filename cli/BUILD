load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library")

curvesum_binary(
    name = "curvesum",
    srcs = ["main.cc"],
    data = ["//input/plugins"],
    # The loader looks for each symbol in the order of linking, and most are in these.
    linkopts = [
        "-lstdc++",
        "-lpthread",
        "-lc",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":arguments",
        ":commands",
        ":console",
        ":requests",
        "//base:working_directory",
        "//field",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

curvesum_library(
    name = "arguments",
    srcs = [
        "arguments.cc",
        "diff_arguments.cc",
        "flag_parsing.cc",
        "flag_values.cc",
        "keyed_arguments.cc",
    ],
    hdrs = [
        "arguments.h",
        "diff_arguments.h",
        "flag_parsing.h",
        "flag_values.h",
        "keyed_arguments.h",
    ],
    deps = [
        ":requests",
        ":usage",
        "//base:names",
        "//base:status",
        "//base:text",
        "//base:version",
        "//hash",
        "//input:dataset",
        "//input:options",
        "//input/bytes",
        "//input/databases:address",
        "//input/delimited:row_reader",
        "//table",
        "//table:records",
        "//verify:summary",
        "//verify/diff",
        "//verify/diff:side",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@cli11",
    ],
)

curvesum_library(
    name = "commands",
    srcs = [
        "check_command.cc",
        "diff_command.cc",
        "digest_command.cc",
        "guards.cc",
        "info_command.cc",
        "intersect_command.cc",
        "keygen_command.cc",
        "merge_command.cc",
        "point_command.cc",
        "sketch_command.cc",
    ],
    hdrs = [
        "commands.h",
        "guards.h",
    ],
    deps = [
        ":console",
        ":requests",
        "//base:descriptor",
        "//base:json_text",
        "//base:secret_files",
        "//base:status",
        "//base:text",
        "//base:usable_cpus",
        "//base:version",
        "//field",
        "//hash",
        "//hash:sum",
        "//input:dataset",
        "//input:file_source",
        "//input:workers",
        "//input/bytes",
        "//invert:plans_in_use",
        "//oprf",
        "//oprf:intersection",
        "//verify:check",
        "//verify:digest",
        "//verify:distinct_values",
        "//verify:manifest",
        "//verify:merge",
        "//verify:readings",
        "//verify:summary",
        "//verify/diff",
        "//verify/diff:reports",
        "//verify/diff:side",
        "//verify/remote:ssh",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "console",
    srcs = [
        "console.cc",
        "progress.cc",
        "standard_input.cc",
    ],
    hdrs = [
        "console.h",
        "progress.h",
        "standard_input.h",
    ],
    deps = [
        "//base:descriptor",
        "//base:text",
        "//input/bytes",
        "//input/databases:address",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

curvesum_library(
    name = "requests",
    hdrs = ["requests.h"],
    deps = [
        "//hash",
        "//verify:summary",
        "//verify/diff",
        "//verify/remote:ssh",
    ],
)

curvesum_library(
    name = "usage",
    srcs = [
        "completion.cc",
        "manual.cc",
    ],
    hdrs = ["usage.h"],
    deps = [
        "//base:version",
        "@abseil-cpp//absl/strings",
    ],
)
