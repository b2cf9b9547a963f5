load("//bazel:rules.bzl", "curvesum_test")

curvesum_test(
    name = "arithmetic_test",
    deps = [
        "//field/internal",
        "//tests/support",
    ],
)

curvesum_test(
    name = "backend_test",
    deps = [
        "//field",
        "//tests/support",
    ],
)
