load("//bazel:rules.bzl", "curvesum_library", "curvesum_test")
load("//tests/fuzz:fuzzer.bzl", "curvesum_fuzzer")

curvesum_library(
    name = "reference",
    testonly = True,
    srcs = ["reference.cc"],
    hdrs = ["reference.h"],
    deps = [
        "//cli/input",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_test(
    name = "command_test",
    size = "small",
    data = [
        "//cli:curvesum",
        "//tests/vectors",
    ],
    deps = [
        "//bazel:version",
        "//field",
        "//hash",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

curvesum_test(
    name = "input_test",
    size = "small",
    deps = [
        ":reference",
        "//cli/input",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

curvesum_test(
    name = "manifest_test",
    size = "small",
    deps = [
        "//cli:manifest",
        "//hash",
    ],
)

curvesum_fuzzer(
    name = "input_fuzzer",
    deps = [
        ":reference",
        "//bazel:text",
        "//cli:manifest",
        "//cli/input",
    ],
)
