load("//bazel:rules.bzl", "curvesum_test")

curvesum_test(
    name = "command_test",
    data = ["//invert/optimizer:curvesum-optimize"],
    deps = [
        "//base:version",
        "//invert/internal:plan",
        "//invert/plans:files",
        "//tests/invert/plans:support",
        "//tests/support:vectors",
    ],
)

curvesum_test(
    name = "paper_plans_test",
    deps = [
        "//invert/internal",
        "//invert/optimizer:cost_model",
        "//invert/optimizer:paper_plans",
        "//tests/support:backends",
        "//tests/support:elements",
    ],
)

curvesum_test(
    name = "search_test",
    deps = [
        "//invert/internal:interface",
        "//invert/optimizer:relaxed_chain",
        "//invert/optimizer:search",
        "//tests/support:vectors",
    ],
)
