load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "invert",
    hdrs = ["invert.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//field",
        "//invert/internal:element_words",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)
