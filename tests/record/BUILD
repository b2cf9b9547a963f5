load("//bazel:rules.bzl", "curvesum_library", "curvesum_test")

curvesum_library(
    name = "naive_json",
    testonly = True,
    srcs = ["naive_json.cc"],
    hdrs = [
        "naive_json.h",
        "random_json.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = ["@nlohmann_json//:json"],
)

curvesum_test(
    name = "json_spelling_test",
    size = "small",
    deps = [
        ":naive_json",
        "//record",
        "@nlohmann_json//:json",
    ],
)

curvesum_test(
    name = "fast_spelling_test",
    size = "small",
    deps = [
        ":naive_json",
        "//record",
        "@abseil-cpp//absl/strings:str_format",
    ],
)
