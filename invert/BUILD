load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "invert",
    hdrs = ["invert.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//field",
        "//invert/internal:element_words",
    ],
)

curvesum_library(
    name = "plans_in_use",
    srcs = ["plans_in_use.cc"],
    hdrs = ["plans_in_use.h"],
    visibility = ["//:__subpackages__"],
    deps = ["//invert/internal:built_in_plans"],
)
