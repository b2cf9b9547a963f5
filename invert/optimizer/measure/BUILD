load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//invert:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "commands",
    hdrs = ["commands.h"],
    deps = ["@abseil-cpp//absl/status"],
)

curvesum_library(
    name = "cost_file",
    hdrs = ["cost_file.h"],
    deps = [
        "//invert/optimizer:cost_model",
        "//invert/plans:plan_key",
        "@abseil-cpp//absl/status:statusor",
    ],
)

curvesum_library(
    name = "timing",
    hdrs = [
        "statistics.h",
        "timing.h",
    ],
    deps = [
        "//invert/internal",
        "//invert/plans:plan_key",
        "@abseil-cpp//absl/status:statusor",
    ],
)
