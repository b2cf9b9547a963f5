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
    name = "relaxed_chain",
    srcs = ["relaxed_chain.cc"],
    hdrs = ["relaxed_chain.h"],
    deps = ["@abseil-cpp//absl/container:flat_hash_map"],
)

curvesum_library(
    name = "search",
    srcs = [
        "chain_search.cc",
        "search.cc",
    ],
    hdrs = [
        "chain_search.h",
        "search.h",
    ],
    deps = [
        ":cost_model",
        ":relaxed_chain",
        "//invert/internal:interface",
        "//invert/internal:plan",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
