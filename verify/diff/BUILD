load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

curvesum_library(
    name = "diff",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//base:bucket_store",
        "//base:control",
        "//base:hash_index",
        "//base:interface",
        "//base:json_text",
        "//base:name_pairs",
        "//base:status",
        "//base:text",
        "//base:usable_cpus",
        "//hash",
        "//hash:sum",
        "//input:dataset",
        "//input:source",
        "//input:workers",
        "//input:wrappers",
        "//input/options:flags",
        "//input/storage",
        "//record",
        "//sketch:contents",
        "//table",
        "//verify/job",
        "//verify/sides",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/strings:str_format",
    ],
)
