load("//bazel:rules.bzl", "curvesum_binary")

curvesum_binary(
    name = "hash",
    srcs = [
        "multiset_bench.cc",
        "stages_bench.cc",
        "suites_bench.cc",
    ],
    visibility = ["//bench:__pkg__"],
    deps = [
        "//bench:support",
        "//curve/internal",
        "//hash",
        "//hash/internal",
        "@abseil-cpp//absl/strings",
        "@google_benchmark//:benchmark_main",
    ],
)

exports_files(["sections.py"])
