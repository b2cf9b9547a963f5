load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//invert:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "plan_key",
    hdrs = ["plan_key.h"],
    deps = [
        "//field/internal:dispatch",
        "//invert/internal:plan",
    ],
)
