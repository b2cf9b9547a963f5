load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

# A folder, as the parts of a table or as several tables.
curvesum_library(
    name = "folders",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//base:json_cursor",
        "//base:status",
        "//base:text",
        "//input:file_source",
        "//input:source",
        "//input:workers",
        "//input/engines:address",
        "//input/options",
        "//input/storage",
        "//record",
    ],
)
