load("//bazel:kernels.bzl", "kernel_library")
load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//curve:__subpackages__",
    "//hash:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "interface",
    hdrs = ["kernels.h"],
    deps = [
        "//field/internal:interface",
        "//invert/internal:interface",
    ],
)

# Templates that only kernel sources may include.
curvesum_library(
    name = "arithmetic",
    hdrs = [
        "affine.h",
        "compression.h",
        "map.h",
    ],
    deps = [
        ":interface",
        "//field/internal:arithmetic",
        "//invert/internal:arithmetic",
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
        "curves.cc",
        "point_array.cc",
        "point_bytes.cc",
        "prepared_curve.cc",
        "unknown_name.cc",
        "weighted_sum.cc",
    ],
    hdrs = [
        "curves.h",
        "point_array.h",
        "point_bytes.h",
        "prepared_curve.h",
        "unknown_name.h",
        "weighted_sum.h",
    ],
    deps = [
        ":interface",
        ":kernels",
        "//field/internal",
        "//invert/internal",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "curve_access",
    hdrs = ["curve_access.h"],
    deps = [
        ":internal",
        "//curve:value_headers",
        "@abseil-cpp//absl/status",
    ],
)
