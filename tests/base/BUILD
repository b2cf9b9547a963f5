load("//bazel:rules.bzl", "curvesum_test")
load("//tests/fuzz:fuzzer.bzl", "curvesum_fuzzer")

curvesum_test(
    name = "text_test",
    size = "small",
    deps = ["//base:text"],
)

curvesum_test(
    name = "usable_cpus_test",
    size = "small",
    deps = ["//base:usable_cpus"],
)

curvesum_fuzzer(
    name = "json_fuzzer",
    deps = [
        "//base:json_cursor",
        "@nlohmann_json//:json",
    ],
)
