load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

# A folder's files and their contents, as a table.
curvesum_library(
    name = "tree",
    srcs = ["tree.cc"],
    hdrs = ["tree.h"],
    deps = [
        "//base:buffer",
        "//base:status",
        "//hash:stream_hash",
        "//input/storage",
        "//input/typed:table",
    ],
)
