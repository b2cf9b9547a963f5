load("//bazel:rules.bzl", "curvesum_binary")

curvesum_binary(
    name = "hash",
    srcs = [
        "multiplier_bench.cc",
        "multiset_bench.cc",
        "peers_bench.cc",
        "stages_bench.cc",
        "suites_bench.cc",
    ],
    visibility = ["//bench:__pkg__"],
    deps = [
        "//bench:support",
        "//bench/curve:openssl_curve",
        "//curve/internal",
        "//field",
        "//hash",
        "//hash/internal",
        "@google_benchmark//:benchmark_main",
        "@libsodium",
        "@openssl//:crypto",
    ],
)

exports_files(["sections.py"])
