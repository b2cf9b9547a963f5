load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

# Names, values and conditions in each engine's SQL.
curvesum_library(
    name = "sql",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//base:interface",
        "//base:name_pairs",
        "//base:status",
        "//base:text",
        "//input:source",
        "//input:wrappers",
        "//input/engines",
        "//input/options",
        "//record",
        "//table",
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/time",
    ],
)
