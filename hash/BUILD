load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "suite_header",
    hdrs = ["suite.h"],
    visibility = ["//hash/internal:__pkg__"],
    deps = ["@abseil-cpp//absl/status:statusor"],
)

curvesum_library(
    name = "hash",
    srcs = [
        "digest.cc",
        "multiset.cc",
        "suite.cc",
    ],
    hdrs = [
        "digest.h",
        "multiset.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":suite_header",
        "//curve/internal",
        "//hash/internal",
        "//hash/internal:suite_access",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
