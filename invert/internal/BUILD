load("//bazel:kernels.bzl", "kernel_library")
load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//curve:__subpackages__",
    "//hash:__subpackages__",
    "//invert:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "interface",
    hdrs = ["kernels.h"],
    deps = ["//field/internal:interface"],
)

# Templates that only kernel sources may include.
curvesum_library(
    name = "arithmetic",
    hdrs = [
        "itoh_tsujii.h",
        "montgomery.h",
    ],
    deps = [
        ":interface",
        "//field/internal:arithmetic",
    ],
)

curvesum_library(
    name = "element_words",
    srcs = ["element_words.cc"],
    hdrs = ["element_words.h"],
    deps = [
        ":internal",
    ],
)

kernel_library(
    name = "kernels",
    srcs = ["kernels.cc"],
    deps = [
        ":arithmetic",
        ":interface",
        "//invert/plans:chains",
    ],
)

curvesum_library(
    name = "plan",
    srcs = ["plan.cc"],
    hdrs = ["plan.h"],
    deps = [
        ":interface",
        "//field/internal:interface",
    ],
)

curvesum_library(
    name = "built_in_plans",
    srcs = ["built_in_plans.cc"],
    hdrs = ["built_in_plans.h"],
    deps = [
        "//invert/plans:embedded",
        "//invert/plans:plan_key",
    ],
)

curvesum_library(
    name = "internal",
    srcs = ["inverter.cc"],
    hdrs = ["inverter.h"],
    deps = [
        ":built_in_plans",
        ":interface",
        ":kernels",
        ":plan",
        "//field/internal",
    ],
)
