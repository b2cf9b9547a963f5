load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

# From names and flags to what is read, and how.
curvesum_library(
    name = "job",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//base:control",
        "//base:name_pairs",
        "//base:status",
        "//base:text",
        "//hash",
        "//input:dataset",
        "//input:file_source",
        "//input/engines",
        "//input/options:flags",
        "//input/storage",
        "//record",
        "//verify/sides",
        "//verify/sides/remote",
        "@abseil-cpp//absl/container:inlined_vector",
    ],
)
