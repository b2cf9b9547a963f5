load("//bazel:kernels.bzl", "kernel_library")
load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//curve:__subpackages__",
    "//hash:__subpackages__",
    "//oprf:__subpackages__",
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
        "lambda.h",
        "map.h",
        "map_in_pairs.h",
        "map_one.h",
        "products.h",
    ],
    deps = [
        ":interface",
        ":multiply_interface",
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
    name = "multiply_interface",
    hdrs = ["multiply_kernels.h"],
    deps = [":interface"],
)

curvesum_library(
    name = "multiply_arithmetic",
    hdrs = [
        "comb.h",
        "doubling.h",
        "endomorphism.h",
        "halve.h",
        "ladder.h",
    ],
    deps = [
        ":arithmetic",
        ":multiply_interface",
        "//field/internal:arithmetic",
        "//invert/internal:arithmetic",
    ],
)

kernel_library(
    name = "multiply_kernels",
    srcs = ["multiply_kernels.cc"],
    deps = [
        ":multiply_arithmetic",
        ":multiply_interface",
    ],
)

curvesum_library(
    name = "internal",
    srcs = [
        "curves.cc",
        "lambda_curve.cc",
        "point_array.cc",
        "point_bytes.cc",
        "point_store.cc",
        "prepared_curve.cc",
        "random_scalars.cc",
        "scalar.cc",
        "secret_multiply.cc",
        "split_scalar.cc",
        "sum_of_products.cc",
        "unknown_name.cc",
        "weighted_sum.cc",
    ],
    hdrs = [
        "curves.h",
        "lambda_curve.h",
        "point_array.h",
        "point_bytes.h",
        "point_store.h",
        "prepared_curve.h",
        "random_scalars.h",
        "scalar.h",
        "secret_multiply.h",
        "split_scalar.h",
        "sum_of_products.h",
        "unknown_name.h",
        "weighted_sum.h",
        "wrapping_integer.h",
    ],
    deps = [
        ":interface",
        ":kernels",
        ":multiply_interface",
        ":multiply_kernels",
        "//field/internal",
        "//field/internal:secrets",
        "//invert/internal",
    ],
)

curvesum_library(
    name = "curve_access",
    hdrs = ["curve_access.h"],
    deps = [
        ":internal",
        "//curve:value_headers",
    ],
)

curvesum_library(
    name = "vartime_multiply",
    srcs = [
        "halving_method.cc",
        "naf.cc",
        "tau_naf.cc",
        "vartime_multiply.cc",
        "window_method.cc",
    ],
    hdrs = [
        "halving_method.h",
        "naf.h",
        "tau_naf.h",
        "vartime_multiply.h",
        "window_method.h",
    ],
    deps = [
        ":internal",
        "//field/internal",
    ],
)
