load("//bazel:kernels.bzl", "kernel_library")
load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//hash:__subpackages__",
    "//oprf:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "interface",
    hdrs = ["kernels.h"],
    deps = ["//field/internal:interface"],
)

# Templates that only kernel sources may include.
curvesum_library(
    name = "arithmetic",
    hdrs = ["blake3_lanes.h"],
    deps = [
        ":interface",
        "//field/internal:arithmetic",
    ],
)

kernel_library(
    name = "kernels",
    srcs = ["kernels.cc"],
    deps = [
        ":arithmetic",
        ":interface",
    ],
)

curvesum_library(
    name = "internal",
    srcs = [
        "blake3.cc",
        "element_queue.cc",
        "expander.cc",
        "xmd_expander.cc",
    ],
    hdrs = [
        "blake3.h",
        "element_queue.h",
        "expander.h",
        "message_mapper.h",
        "xmd_expander.h",
    ],
    deps = [
        ":interface",
        ":kernels",
        "//curve/internal",
        "//field/internal",
        "@openssl//:crypto",
    ],
)

curvesum_library(
    name = "suite_access",
    hdrs = ["suite_access.h"],
    deps = [
        ":internal",
        "//curve/internal:curve_access",
        "//hash:suite_header",
    ],
)

curvesum_library(
    name = "multiset_settings",
    hdrs = ["multiset_settings.h"],
    deps = [
        ":internal",
        "//curve/internal",
        "//hash:suite_header",
    ],
)
