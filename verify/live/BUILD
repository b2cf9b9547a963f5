load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

# Reads the rows that differ again, while the databases are written to.
curvesum_library(
    name = "live",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//base:bucket_store",
        "//base:status",
        "//hash:sum",
        "//input:source",
        "//verify/diff:rows",
        "//verify/sides",
    ],
)
