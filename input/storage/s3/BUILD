load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "s3",
    srcs = [
        "s3.cc",
        "settings.cc",
    ],
    hdrs = ["settings.h"],
    tags = ["manual"],
    visibility = ["//input/plugins:__pkg__"],
    deps = [
        "//base:status",
        "//base:text",
        "//input/storage:bucket",
        "@readers//:s3",
    ],
    alwayslink = True,
)
