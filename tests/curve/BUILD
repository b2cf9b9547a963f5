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

curvesum_library(
    name = "reference_multiply",
    testonly = True,
    hdrs = ["reference_multiply.h"],
    deps = [
        ":slow_curve",
        "//bench/curve:openssl_curve",
        "//curve/internal",
    ],
)

curvesum_test(
    name = "multiply_test",
    srcs = [
        "methods_test.cc",
        "multiply_test.cc",
    ],
    deps = [
        ":reference_multiply",
        "//bench/curve:methods",
        "//bench/curve:openssl_curve",
        "//curve",
        "//curve/internal",
        "//curve/internal:curve_access",
        "//curve/internal:vartime_multiply",
        "//field/internal",
        "//tests/support:backends",
        "//tests/support:elements",
    ],
)
