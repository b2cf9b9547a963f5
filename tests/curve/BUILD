load("//bazel:rules.bzl", "curvesum_library", "curvesum_test")

curvesum_test(
    name = "point_test",
    deps = [
        "//curve",
        "//tests/support",
    ],
)

curvesum_library(
    name = "slow_curve",
    testonly = True,
    hdrs = ["slow_curve.h"],
    deps = [
        "//curve/internal",
        "//invert/internal",
    ],
)

curvesum_test(
    name = "curve_test",
    deps = [
        ":slow_curve",
        "//curve/internal",
        "//tests/support",
    ],
)
