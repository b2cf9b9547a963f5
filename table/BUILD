load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//capi:__pkg__",
    "//cli:__subpackages__",
    "//input:__subpackages__",
    "//python:__subpackages__",
    "//table:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

# The choice of columns, and rows as records.
curvesum_library(
    name = "table",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//base:buffer",
        "//base:name_pairs",
        "//base:status",
        "//base:text",
        "//record",
        "@abseil-cpp//absl/time",
    ],
)
