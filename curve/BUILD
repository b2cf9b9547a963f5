load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "value_headers",
    hdrs = [
        "curve.h",
        "point.h",
        "point_batch.h",
        "scalar.h",
    ],
    visibility = ["//curve/internal:__pkg__"],
)

curvesum_library(
    name = "curve",
    srcs = [
        "curve.cc",
        "multiply.cc",
        "multiply_batch.cc",
        "point.cc",
        "point_batch.cc",
        "scalar.cc",
    ],
    hdrs = ["multiply.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":value_headers",
        "//curve/internal",
        "//curve/internal:curve_access",
        "//curve/internal:vartime_multiply",
        "//field/internal",
        "//field/internal:secrets",
    ],
)
