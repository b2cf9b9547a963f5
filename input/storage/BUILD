load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//input:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

# Files and buckets, and the packing around their text.
curvesum_library(
    name = "storage",
    srcs = [
        "bucket_storage.cc",
        "byte_stream.cc",
        "disk_file.cc",
        "encoding.cc",
        "gzip.cc",
        "names.cc",
        "object_file.cc",
        "part_queue.cc",
        "storage.cc",
        "unpack.cc",
        "zstd.cc",
    ],
    hdrs = [
        "bucket_storage.h",
        "byte_stream.h",
        "decoder.h",
        "disk_file.h",
        "encoding.h",
        "file.h",
        "names.h",
        "object_file.h",
        "part_queue.h",
        "random_access.h",
        "requests.h",
        "storage.h",
        "unpack.h",
    ],
    deps = [
        ":bucket",
        ":inflater",
        "//base:buffer",
        "//base:control",
        "//base:descriptor",
        "//base:interface",
        "//base:status",
        "//base:text",
        "//input/engines:address",
        "//input/plugins:loader",
        "@libiconv//:iconv",
        "@zstd",
    ],
)

curvesum_library(
    name = "bucket",
    hdrs = ["bucket.h"],
    deps = ["//base:interface"],
)

curvesum_library(
    name = "inflater",
    srcs = select({
        "//bazel:has_isal": ["inflater_isal.cc"],
        "//conditions:default": ["inflater_zlib.cc"],
    }),
    hdrs = ["inflater.h"],
    deps = [
        "//base:interface",
        "//base:status",
    ] + select({
        "//bazel:has_isal": ["@isal"],
        "//conditions:default": ["@zlib"],
    }),
)

exports_files([
    "inflater_zlib.cc",
    "libraries.yml",
])

curvesum_library(
    name = "pack",
    srcs = ["pack.cc"],
    hdrs = ["pack.h"],
    deps = [
        "//base:status",
        "@zlib",
        "@zstd",
    ],
)
