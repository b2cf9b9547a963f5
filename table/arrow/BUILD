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
        "calendar.cc",
        "cell_speller.cc",
        "cells.cc",
        "encoders.cc",
        "type.cc",
    ],
    hdrs = [
        "abi.h",
        "calendar.h",
        "cell_speller.h",
        "cells.h",
        "encoders.h",
        "row_writer.h",
        "type.h",
    ],
    deps = [
        "//base:buffer",
        "//base:status",
        "//base:text",
        "//record",
        "//table",
    ],
)
