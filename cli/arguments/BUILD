load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = ["//cli:__pkg__"])

curvesum_library(
    name = "arguments",
    srcs = [
        "arguments.cc",
        "diff_arguments.cc",
        "flag_parsing.cc",
        "input_flags.cc",
        "keyed_arguments.cc",
    ],
    hdrs = [
        "arguments.h",
        "diff_arguments.h",
        "flag_parsing.h",
        "input_flags.h",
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
        "//input/engines:address",
        "//input/formats/delimited:row_reader",
        "//input/options",
        "//input/options:flags",
        "//input/storage",
        "//verify/diff",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@cli11",
    ],
)

curvesum_library(
    name = "requests",
    hdrs = ["requests.h"],
    deps = [
        "//hash",
        "//input/options:flags",
        "//verify/diff",
        "//verify/sides/remote",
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
