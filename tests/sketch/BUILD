load("//bazel:rules.bzl", "curvesum_test")

curvesum_test(
    name = "sketch_test",
    deps = [
        "//hash",
        "//sketch",
        "//sketch:contents",
        "//tests/support:elements",
    ],
)
