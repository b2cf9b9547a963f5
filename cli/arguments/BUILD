load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = ["//cli:__pkg__"])

curvesum_library(
    name = "arguments",
    srcs = [
        "arguments.cc",
        "command_table.cc",
        "flag_parsing.cc",
        "input_flags.cc",
    ],
    hdrs = [
        "arguments.h",
        "command_table.h",
        "flag_parsing.h",
        "input_flags.h",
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
        "//input/engines:address",
        "//input/options",
        "//input/options:arguments",
        "//input/options:flags",
        "//input/storage",
        "//verify/job",
        "//verify/sides",
        "@cli11",
    ],
)

curvesum_library(
    name = "requests",
    hdrs = ["requests.h"],
    deps = [
        "//hash",
        "//input/options:flags",
        "//verify/job",
    ],
)

curvesum_library(
    name = "usage",
    srcs = [
        "completion.cc",
        "manual.cc",
    ],
    hdrs = ["usage.h"],
    deps = ["//base:version"],
)
