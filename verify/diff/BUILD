load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

ROWS = [
    "result.h",
    "row_store.h",
    "side_pair.h",
]

# The rows that differ, as the steps of a diff hand them on.
curvesum_library(
    name = "rows",
    srcs = ["row_store.cc"],
    hdrs = ROWS,
    deps = [
        "//base:bucket_store",
        "//base:control",
        "//base:interface",
        "//base:status",
        "//hash",
        "//input:source",
        "//record",
        "//sketch:contents",
        "//verify/sides",
    ],
)

curvesum_library(
    name = "diff",
    srcs = glob(
        ["*.cc"],
        exclude = ["row_store.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ROWS,
    ),
    deps = [
        ":rows",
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
        "//verify/live",
        "//verify/repair",
        "//verify/sides",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/strings:str_format",
    ],
)
