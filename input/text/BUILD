load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

# What the formats of text share: blocks, threads and line numbers.
curvesum_library(
    name = "text",
    srcs = [
        "block_reader.cc",
        "block_totals.cc",
        "split_in_parallel.cc",
    ],
    hdrs = [
        "block_reader.h",
        "block_totals.h",
        "byte_mask.h",
        "split_in_parallel.h",
        "splitter.h",
        "text_pass.h",
    ],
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
