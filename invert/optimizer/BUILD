load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//invert:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_binary(
    name = "curvesum-optimize",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":commands",
        "//base:text",
        "//base:version",
        "//base:working_directory",
        "//invert/optimizer/measure:commands",
        "@abseil-cpp//absl/strings:str_format",
        "@cli11",
    ],
)

curvesum_library(
    name = "commands",
    srcs = [
        "cost_source.cc",
        "frontier_command.cc",
        "search_command.cc",
    ],
    hdrs = [
        "commands.h",
        "cost_source.h",
    ],
    deps = [
        ":report",
        ":search",
        "//invert/optimizer/measure:commands",
        "//invert/optimizer/measure:cost_file",
        "//invert/optimizer/measure:timing",
        "//invert/plans:files",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

curvesum_library(
    name = "cost_model",
    srcs = ["cost_model.cc"],
    hdrs = ["cost_model.h"],
    deps = [
        "//field/internal:interface",
        "//invert/internal:plan",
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
    name = "report",
    srcs = [
        "plot.cc",
        "report.cc",
    ],
    hdrs = [
        "plot.h",
        "report.h",
    ],
    deps = [
        ":search",
        "//base:text",
        "//invert/optimizer/measure:timing",
        "//invert/plans:json",
        "//invert/plans:plan_key",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

curvesum_library(
    name = "search",
    srcs = [
        "chain_search.cc",
        "overlap_search.cc",
        "search.cc",
    ],
    hdrs = [
        "chain_search.h",
        "overlap_search.h",
        "search.h",
    ],
    deps = [
        ":cost_model",
        ":relaxed_chain",
        "//invert/internal:interface",
        "//invert/internal:plan",
    ],
)
