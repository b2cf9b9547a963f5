load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "table",
    hdrs = [
        "typed_table.h",
    ],
    deps = [
        "//base:interface",
        "//input:source",
        "//input/formats/arrow",
        "//table",
        "//table/arrow",
    ],
)

# Tables that know their types.
curvesum_library(
    name = "typed",
    srcs = [
        "stream_queue.cc",
        "typed_source.cc",
    ],
    hdrs = [
        "stream_queue.h",
        "typed_source.h",
    ],
    deps = [
        ":table",
        "//base:status",
        "//input:source",
        "//input:workers",
        "//input/options",
        "//table",
        "//table/arrow",
    ],
)
