load("//bazel:kernels.bzl", "CPU_CHECK_COPTS", "kernel_library")
load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//curve:__subpackages__",
    "//field:__subpackages__",
    "//hash:__subpackages__",
    "//invert:__subpackages__",
    "//oprf:__subpackages__",
    "//tests:__subpackages__",
])

# What kernels and the code around them share.
curvesum_library(
    name = "interface",
    hdrs = [
        "backend_list.h",
        "fields.h",
        "kernels.h",
        "map_form.h",
    ],
)

# Templates that only kernel sources may include.
curvesum_library(
    name = "arithmetic",
    hdrs = glob(["backends/*.h"]) + [
        "apply_map.h",
        "chunked_power.h",
        "gf254.h",
        "gf254_paired.h",
        "gf2m.h",
        "limb_polynomial.h",
        "limbs.h",
        "pack.h",
        "polynomial.h",
        "roots.h",
        "vector.h",
    ],
    deps = [":interface"],
)

curvesum_library(
    name = "element_words",
    srcs = ["element_words.cc"],
    hdrs = ["element_words.h"],
    deps = [
        ":internal",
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

kernel_library(
    name = "search_kernels",
    srcs = ["search_kernels.cc"],
    deps = [
        ":arithmetic",
        "//field:byte_search_header",
    ],
)

# It links no kernels, so a tool that runs during the build can name the back ends cheaply.
curvesum_library(
    name = "dispatch",
    srcs = [
        "check.cc",
        "dispatch.cc",
    ],
    hdrs = [
        "check.h",
        "dispatch.h",
    ],
    copts = CPU_CHECK_COPTS,
    deps = [
        ":interface",
    ],
)

curvesum_library(
    name = "internal",
    srcs = [
        "field.cc",
        "linear_map.cc",
        "memory.cc",
    ],
    hdrs = [
        "field.h",
        "lazy.h",
        "linear_map.h",
        "memory.h",
        "scratch.h",
        "wipe_stack.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        ":dispatch",
        ":interface",
        ":kernels",
    ],
)

curvesum_library(
    name = "secrets",
    srcs = ["secrets.cc"],
    hdrs = ["secrets.h"],
    deps = [
        ":internal",
    ],
)
