load("//bazel:rules.bzl", "curvesum_library", "curvesum_test")
load("//invert/plans:embed.bzl", "embedded_plans")
load("//tests/fuzz:fuzzer.bzl", "curvesum_fuzzer")

curvesum_library(
    name = "support",
    testonly = True,
    hdrs = ["support.h"],
    visibility = ["//tests/invert:__subpackages__"],
    deps = [
        "@googletest//:gtest",
    ],
)

curvesum_test(
    name = "default_plans_test",
    data = [
        "//invert/plans:costs",
        "//invert/plans:default.json",
        "//invert/plans:intel.json",
    ],
    tags = ["no-sanitizer"],
    deps = [
        "//invert/internal:built_in_plans",
        "//invert/optimizer/measure:default_plans",
        "//invert/plans:files",
    ],
)

curvesum_fuzzer(
    name = "formats_fuzzer",
    deps = [
        "//invert/optimizer/measure:cost_file",
        "//invert/plans:plans_file",
    ],
)

curvesum_test(
    name = "formats_test",
    data = ["//invert/plans:embed_plans"],
    deps = [
        ":support",
        "//invert/optimizer/measure:cost_file",
        "//invert/plans:files",
        "//invert/plans:plans_file",
    ],
)

curvesum_test(
    name = "measure_test",
    deps = [
        ":support",
        "//invert/internal:built_in_plans",
        "//invert/optimizer:paper_plans",
        "//invert/optimizer/measure:commands",
        "//invert/optimizer/measure:contest",
        "//invert/optimizer/measure:cost_file",
        "//invert/optimizer/measure:job_gains",
        "//invert/plans:files",
        "//invert/plans:plans_file",
    ],
)

embedded_plans(
    name = "odd_plans",
    src = "odd_plans.json",
    variable = "kChosenPlans",
)

# The linker takes this kChosenPlans and leaves the library's. Setting the flag by a transition
# would compile every kernel a second time.
curvesum_test(
    name = "other_plans_test",
    srcs = [
        "other_plans_test.cc",
        ":odd_plans",
    ],
    deps = [
        "//hash",
        "//invert/internal",
        "//invert/internal:built_in_plans",
        "//invert/plans:embedded",
        "//tests/support:backends",
        "//tests/support:elements",
    ],
)
