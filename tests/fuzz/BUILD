load("//bazel:rules.bzl", "curvesum_library")

package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

curvesum_library(
    name = "fuzz",
    srcs = ["fuzz.cc"],
    hdrs = ["fuzz.h"],
    deps = [
        "//field/internal:dispatch",
        "//field/internal:interface",
    ],
    alwayslink = True,
)

curvesum_library(
    name = "replay",
    srcs = ["replay.cc"],
    deps = [
        ":fuzz",
        "@googletest//:gtest",
    ],
    alwayslink = True,
)
