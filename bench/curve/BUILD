load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//tests:__subpackages__",
])

exports_files(["sections.py"])

curvesum_library(
    name = "methods",
    srcs = [
        "affine_halving.cc",
        "methods.cc",
    ],
    hdrs = [
        "affine_halving.h",
        "methods.h",
    ],
    deps = [
        "//curve/internal",
        "//curve/internal:vartime_multiply",
    ],
)

curvesum_library(
    name = "openssl_curve",
    hdrs = ["openssl_curve.h"],
    deps = [
        "//field/internal:dispatch",
        "@openssl//:crypto",
    ],
)

curvesum_binary(
    name = "curve",
    srcs = ["multiply_bench.cc"],
    deps = [
        ":methods",
        ":openssl_curve",
        "//bench:support",
        "//curve",
        "//curve/internal",
        "//curve/internal:curve_access",
        "@google_benchmark//:benchmark",
    ],
)
