load("//bazel:rules.bzl", "curvesum_test")

curvesum_test(
    name = "columns_test",
    size = "small",
    deps = [
        "//table",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_test(
    name = "fast_spelling_test",
    size = "small",
    deps = [
        "//table:records",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)
