load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "suite_header",
    hdrs = ["suite.h"],
    visibility = ["//hash/internal:__pkg__"],
    deps = [
        "//curve",
        "@abseil-cpp//absl/status:statusor",
    ],
)

curvesum_library(
    name = "hash",
    srcs = [
        "curve_hasher.cc",
        "digest.cc",
        "multiset.cc",
        "suite.cc",
    ],
    hdrs = [
        "curve_hasher.h",
        "digest.h",
        "multiset.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":suite_header",
        "//curve/internal",
        "//curve/internal:curve_access",
        "//hash/internal",
        "//hash/internal:suite_access",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
