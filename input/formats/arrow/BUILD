load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//capi:__pkg__",
    "//input:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "arrow",
    srcs = [
        "arrow_source.cc",
        "slice_queue.cc",
        "stream.cc",
    ],
    hdrs = [
        "arrow_source.h",
        "slice_queue.h",
        "stream.h",
    ],
    deps = [
        "//base:status",
        "//input:source",
        "//input:workers",
        "//table",
        "//table/arrow",
    ],
)
