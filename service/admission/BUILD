load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "admission",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    linkopts = ["-pthread"],
    visibility = [
        "//service:__subpackages__",
        "//tests/service:__pkg__",
    ],
    deps = [
        "@abseil-cpp//absl/strings:cord",
    ],
)
