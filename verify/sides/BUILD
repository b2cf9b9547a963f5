load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

# What a diff asks of each of the two things that it compares.
curvesum_library(
    name = "sides",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    linkopts = ["-pthread"],
    deps = [
        "//base:bucket_store",
        "//base:control",
        "//base:hash_index",
        "//base:interface",
        "//base:json_cursor",
        "//base:json_text",
        "//base:name_pairs",
        "//base:names",
        "//base:status",
        "//base:text",
        "//base:usable_cpus",
        "//hash",
        "//hash:sum",
        "//input:dataset",
        "//input:source",
        "//input:wrappers",
        "//input/engines",
        "//input/engines:address",
        "//input/options:flags",
        "//input/options:stored_flags",
        "//input/storage",
        "//record",
        "//sketch:contents",
        "//table",
        "//verify/sql",
    ],
)
