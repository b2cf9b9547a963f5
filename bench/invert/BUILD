load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library")

exports_files(["sections.py"])

curvesum_library(
    name = "baselines",
    hdrs = [
        "euclid.h",
        "openssl_field.h",
    ],
    visibility = [
        "//bench:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//field/internal",
        "@openssl//:crypto",
    ],
)

curvesum_binary(
    name = "invert",
    srcs = ["invert_bench.cc"],
    visibility = ["//bench:__pkg__"],
    deps = [
        ":baselines",
        "//bench:each_field",
        "//bench:support",
        "//invert",
        "@google_benchmark//:benchmark_main",
    ],
)
