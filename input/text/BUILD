load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

# What the formats of text share: blocks, threads and line numbers.
curvesum_library(
    name = "text",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//base:buffer",
        "//base:status",
        "//input:source",
        "//input:workers",
        "//input/options",
        "//input/storage",
        "@abseil-cpp//absl/cleanup",
    ],
)
