load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "internal",
    srcs = [
        "batches.cc",
        "protocol.cc",
        "sealed_file.cc",
    ],
    hdrs = [
        "batches.h",
        "protocol.h",
        "sealed_file.h",
    ],
    visibility = [
        "//bench:__subpackages__",
        "//oprf:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base:status",
        "//curve",
        "//curve/internal",
        "//curve/internal:curve_access",
        "//field/internal",
        "//field/internal:secrets",
        "//hash",
        "//hash/internal",
        "//hash/internal:suite_access",
        "//oprf:header",
    ],
)
