load("//bazel:rules.bzl", "curvesum_binary")

exports_files(["sections.py"])

# It uses only what version 0.2.0 has, so that it can be built against that too.
curvesum_binary(
    name = "calls",
    srcs = ["calls_bench.cc"],
    visibility = ["//bench:__pkg__"],
    deps = [
        "//bench:support",
        "//oprf",
        "@google_benchmark//:benchmark_main",
    ],
)

curvesum_binary(
    name = "c_calls",
    srcs = ["c_calls_bench.cc"],
    visibility = ["//bench:__pkg__"],
    deps = [
        "//bench:support",
        "//capi",
        "@google_benchmark//:benchmark_main",
    ],
)
