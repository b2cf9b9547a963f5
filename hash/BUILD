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
    name = "value_type_header",
    hdrs = ["value_type.h"],
    visibility = ["//hash/internal:__pkg__"],
)

curvesum_library(
    name = "hash",
    srcs = [
        "curve_hasher.cc",
        "digest.cc",
        "multiset.cc",
        "record.cc",
        "suite.cc",
    ],
    hdrs = [
        "curve_hasher.h",
        "digest.h",
        "multiset.h",
        "record.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":suite_header",
        ":value_type_header",
        "//curve/internal",
        "//curve/internal:curve_access",
        "//hash/internal",
        "//hash/internal:records",
        "//hash/internal:suite_access",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
