load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//cli:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
])

exports_files(["libraries.yml"])

curvesum_library(
    name = "toml_tree",
    srcs = ["toml_tree.cc"],
    hdrs = ["toml_tree.h"],
    deps = [
        "//base:status",
        "//base:text",
        "@toml11",
    ],
)

curvesum_library(
    name = "config",
    srcs = ["config.cc"],
    hdrs = ["config.h"],
    deps = [
        ":toml_tree",
        "//base:name_pairs",
        "//base:status",
        "//base:text",
        "//input/options:arguments",
        "//input/storage",
        "//verify/job",
        "//verify/sides",
    ],
)
