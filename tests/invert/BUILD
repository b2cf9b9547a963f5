load("//bazel:rules.bzl", "curvesum_test")

curvesum_test(
    name = "invert_test",
    deps = [
        "//bench:each_field",
        "//bench/invert:baselines",
        "//invert",
        "//tests/support",
    ],
)

curvesum_test(
    name = "inverter_test",
    deps = [
        "//bench/invert:baselines",
        "//invert/internal",
        "//tests/support",
    ],
)

curvesum_test(
    name = "plan_test",
    deps = ["//invert/internal:plan"],
)
