load("//bazel:rules.bzl", "curvesum_test")

curvesum_test(
    name = "inverter_test",
    deps = [
        "//invert/internal",
        "//tests/support",
        "@openssl//:crypto",
    ],
)

curvesum_test(
    name = "plan_test",
    deps = ["//invert/internal:plan"],
)
