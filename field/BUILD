load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "field",
    srcs = ["backend.cc"],
    hdrs = [
        "backend.h",
        "element.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//field/internal",
        "//field/internal:element_words",
    ],
)

curvesum_library(
    name = "byte_search",
    srcs = ["byte_search.cc"],
    visibility = [
        "//input:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":byte_search_header",
        "//field/internal",
        "//field/internal:search_kernels",
    ],
)

curvesum_library(
    name = "byte_search_header",
    hdrs = ["byte_search.h"],
    visibility = ["//field:__subpackages__"],
)
