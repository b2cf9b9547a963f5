load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "value_headers",
    hdrs = [
        "curve.h",
        "point.h",
    ],
    visibility = ["//curve/internal:__pkg__"],
    deps = ["@abseil-cpp//absl/status:statusor"],
)

curvesum_library(
    name = "curve",
    srcs = [
        "curve.cc",
        "multiply.cc",
        "point.cc",
    ],
    hdrs = ["multiply.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":value_headers",
        "//curve/internal",
        "//curve/internal:curve_access",
        "//curve/internal:vartime_multiply",
        "//field/internal",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
