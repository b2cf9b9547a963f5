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
    deps = [
        "@abseil-cpp//absl/status:statusor",
    ],
)

# The format jsonl.
curvesum_library(
    name = "json",
    srcs = [
        "json_pass.cc",
        "json_splitter.cc",
        "member_names.cc",
    ],
    hdrs = [
        "json_pass.h",
        "json_splitter.h",
        "member_names.h",
        "object_splitter.h",
    ],
    deps = [
        ":line_parser",
        "//base:buffer",
        "//base:status",
        "//base:text",
        "//input/options",
        "//input/plugins:loader",
        "//input/storage",
        "//input/text",
        "//record",
        "//table",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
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
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@readers//:simdjson",
    ],
    alwayslink = True,
)
