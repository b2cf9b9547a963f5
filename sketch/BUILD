load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "contents",
    srcs = [
        "cell_table.cc",
        "contents.cc",
    ],
    hdrs = [
        "cell_table.h",
        "contents.h",
    ],
    visibility = ["//:__subpackages__"],
    deps = [
        "//base:status",
        "//base:text",
        "//hash",
        "//hash:sum",
    ],
)

curvesum_library(
    name = "sketch",
    srcs = ["sketch.cc"],
    hdrs = ["sketch.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":contents",
        "//base:status",
        "//hash",
        "//hash:sum",
    ],
)
