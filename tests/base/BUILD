load("//bazel:rules.bzl", "curvesum_test")

curvesum_test(
    name = "control_test",
    size = "small",
    deps = ["//base:control"],
)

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
