load("//bazel:rules.bzl", "curvesum_binary")

exports_files([
    "overload.py",
    "sections.py",
])

curvesum_binary(
    name = "load",
    srcs = ["load.cc"],
    visibility = ["//bench:__pkg__"],
    deps = [
        "//bench:support",
        "//hash",
        "//proto:curvesum_cc",
        "//proto:health_cc",
        "@grpc//:grpc++",
    ],
)
