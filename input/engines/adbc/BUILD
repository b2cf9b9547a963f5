load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "adbc",
    srcs = glob(["*.cc"]),
    hdrs = ["session.h"],
    tags = ["manual"],
    deps = [
        "//base:json_cursor",
        "//base:status",
        "//base:text",
        "//input/engines",
        "//input/engines:address",
        "//input/formats/arrow",
        "//input/typed:table",
        "//table/arrow",
        "@abseil-cpp//absl/cleanup",
        "@readers//:adbc",
    ],
    alwayslink = True,
)
