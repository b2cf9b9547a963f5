load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "suite_header",
    hdrs = ["suite.h"],
    visibility = ["//hash/internal:__pkg__"],
    deps = [
        "//curve",
    ],
)

curvesum_library(
    name = "digest",
    srcs = [
        "digest.cc",
        "suite.cc",
    ],
    hdrs = ["digest.h"],
    deps = [
        ":suite_header",
        "//base:text",
        "//curve/internal",
        "//curve/internal:curve_access",
        "//hash/internal",
        "//hash/internal:suite_access",
    ],
)

# For MultisetOptions.
curvesum_library(
    name = "multiset_header",
    hdrs = ["multiset.h"],
    deps = [
        ":digest",
    ],
)

# The two halves of a Multiset, for front ends that hash on several threads.
curvesum_library(
    name = "sum",
    srcs = [
        "multiset_sum.cc",
        "multiset_workspace.cc",
    ],
    hdrs = [
        "fingerprint.h",
        "multiset_sum.h",
        "multiset_workspace.h",
    ],
    visibility = ["//:__subpackages__"],
    deps = [
        ":digest",
        ":multiset_header",
        "//curve/internal",
        "//hash/internal",
        "//hash/internal:multiset_settings",
        "//hash/internal:suite_access",
        "@abseil-cpp//absl/cleanup",
    ],
)

curvesum_library(
    name = "hash",
    srcs = [
        "curve_hasher.cc",
        "multiset.cc",
        "record.cc",
    ],
    hdrs = [
        "curve_hasher.h",
        "record.h",
        "value_type.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":digest",
        ":multiset_header",
        ":suite_header",
        ":sum",
        "//base:text",
        "//curve/internal",
        "//curve/internal:curve_access",
        "//hash/internal",
        "//hash/internal:suite_access",
        "//record",
        "@abseil-cpp//absl/cleanup",
    ],
)

# For the contents of the files in a tree.
curvesum_library(
    name = "stream_hash",
    srcs = [
        "stream_hash.cc",
    ],
    hdrs = [
        "stream_hash.h",
    ],
    visibility = ["//:__subpackages__"],
    deps = [
        "//base:buffer",
        "//base:status",
        "//field/internal",
        "//hash/internal",
        "//hash/internal:interface",
    ],
)
