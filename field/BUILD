load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "field",
    srcs = ["backend.cc"],
    hdrs = ["backend.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//field/internal",
        "@abseil-cpp//absl/status:statusor",
    ],
)
