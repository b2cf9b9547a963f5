load("//bazel:rules.bzl", "curvesum_test")

curvesum_test(
    name = "fast_spelling_test",
    size = "small",
    deps = [
        "//record",
        "@abseil-cpp//absl/strings:str_format",
    ],
)
