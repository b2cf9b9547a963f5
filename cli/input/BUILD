load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//tests/cli:__subpackages__",
])

# Turns files into elements. It knows nothing of hashing.
curvesum_library(
    name = "input",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    linkopts = ["-pthread"],
    deps = [
        "//hash/internal:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@zlib",
        "@zstd",
    ],
)
