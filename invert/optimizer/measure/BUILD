load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//invert:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "commands",
    srcs = [
        "measure_command.cc",
        "scope.cc",
        "tune_command.cc",
    ],
    hdrs = [
        "commands.h",
        "scope.h",
    ],
    deps = [
        ":contest",
        ":cost_file",
        ":job_gains",
        ":measure_costs",
        ":timing",
        "//invert/internal:built_in_plans",
        "//invert/plans:files",
        "//invert/plans:plans_file",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

curvesum_library(
    name = "contest",
    srcs = ["contest.cc"],
    hdrs = ["contest.h"],
    deps = [
        ":default_plans",
        ":timing",
        "//field/internal",
        "//invert/internal",
        "//invert/internal:built_in_plans",
        "//invert/optimizer:cost_model",
        "//invert/optimizer:search",
    ],
)

curvesum_library(
    name = "cost_file",
    srcs = ["cost_file.cc"],
    hdrs = ["cost_file.h"],
    deps = [
        "//invert/optimizer:cost_model",
        "//invert/plans:files",
        "//invert/plans:json",
        "//invert/plans:plan_key",
    ],
)

curvesum_library(
    name = "default_plans",
    srcs = ["default_plans.cc"],
    hdrs = ["default_plans.h"],
    deps = [
        ":cost_file",
        "//field/internal",
        "//invert/optimizer:paper_plans",
        "//invert/optimizer:search",
        "//invert/plans:files",
        "//invert/plans:plans_file",
    ],
)

curvesum_library(
    name = "job_gains",
    srcs = ["job_gains.cc"],
    hdrs = ["job_gains.h"],
    deps = [
        ":contest",
        "//hash",
        "//invert/internal",
        "//invert/internal:built_in_plans",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

curvesum_library(
    name = "measure_costs",
    srcs = ["measure_costs.cc"],
    hdrs = ["measure_costs.h"],
    deps = [
        ":cost_file",
        ":timing",
        "//field/internal",
        "//invert/internal",
    ],
)

curvesum_library(
    name = "timing",
    srcs = [
        "statistics.cc",
        "timing.cc",
    ],
    hdrs = [
        "statistics.h",
        "timing.h",
    ],
    deps = [
        "//field/internal",
        "//invert/internal",
        "//invert/plans:plan_key",
    ],
)

curvesum_binary(
    name = "update_defaults",
    srcs = ["update_defaults.cc"],
    deps = [
        ":default_plans",
        "//invert/plans:files",
    ],
)
