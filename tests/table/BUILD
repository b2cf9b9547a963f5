load("//bazel:rules.bzl", "curvesum_test")

curvesum_test(
    name = "columns_test",
    size = "small",
    deps = [
        "//table",
    ],
)
