load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "line_parser",
    hdrs = [
        "line_parser.h",
    ],
    deps = ["//base:interface"],
)

# The format jsonl.
curvesum_library(
    name = "json",
    srcs = [
        "array_of_lines.cc",
        "json_pass.cc",
        "json_splitter.cc",
        "member_names.cc",
        "name_search.cc",
        "usual_line_parser.cc",
    ],
    hdrs = [
        "array_of_lines.h",
        "json_pass.h",
        "json_splitter.h",
        "member_names.h",
        "name_search.h",
        "object_splitter.h",
        "usual_line_parser.h",
    ],
    deps = [
        ":line_parser",
        "//base:buffer",
        "//base:status",
        "//base:text",
        "//field:byte_search",
        "//input/options",
        "//input/plugins:loader",
        "//input/storage",
        "//input/text",
        "//record",
        "//table",
    ],
)

curvesum_library(
    name = "simdjson",
    srcs = [
        "simdjson_parser.cc",
    ],
    tags = ["manual"],
    deps = [
        ":line_parser",
        "//base:buffer",
        "//base:status",
        "@readers//:simdjson",
    ],
    alwayslink = True,
)
