load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

# The formats lines, nul and hex.
curvesum_library(
    name = "lines",
    srcs = [
        "hex.cc",
        "line_pass.cc",
        "line_splitter.cc",
    ],
    hdrs = [
        "hex.h",
        "line_pass.h",
        "line_splitter.h",
    ],
    deps = [
        "//base:status",
        "//input/options",
        "//input/storage",
        "//input/text",
        "//record",
        "//table",
    ],
)
