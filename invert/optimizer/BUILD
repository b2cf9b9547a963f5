load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//invert:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "cost_model",
    srcs = ["cost_model.cc"],
    hdrs = ["cost_model.h"],
    deps = [
        "//field/internal:interface",
        "//invert/internal:plan",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "paper_plans",
    srcs = ["paper_plans.cc"],
    hdrs = ["paper_plans.h"],
    deps = [
        "//field/internal",
        "//invert/internal:plan",
    ],
)

curvesum_library(
    name = "search",
    hdrs = ["search.h"],
    deps = [
        ":cost_model",
        "@abseil-cpp//absl/status:statusor",
    ],
)
