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
    name = "options",
    srcs = ["options.cc"],
    hdrs = ["options.h"],
    deps = [
        "//input/storage",
        "//record",
        "//table",
    ],
)

curvesum_library(
    name = "flags",
    srcs = [
        "flags.cc",
    ],
    hdrs = [
        "flag_table.h",
        "flag_values.h",
        "flags.h",
    ],
    deps = [
        ":options",
        "//base:names",
        "//base:status",
        "//base:text",
        "//record",
        "//table",
    ],
)

curvesum_library(
    name = "stored_flags",
    srcs = ["stored_flags.cc"],
    hdrs = ["stored_flags.h"],
    deps = [
        ":flags",
        "//base:json_cursor",
        "//base:json_text",
    ],
)

curvesum_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    deps = [
        ":flags",
        "//base:status",
        "//input/formats/delimited:row_reader",
    ],
)
