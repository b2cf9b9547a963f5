load("//bazel:grpc.bzl", "upb_library")
load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

# Sides that are somewhere else.
curvesum_library(
    name = "remote",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        ":link_messages",
        "//base:control",
        "//base:descriptor",
        "//base:interface",
        "//base:status",
        "//base:text",
        "//hash:sum",
        "//input:dataset",
        "//input:source",
        "//input/options:flags",
        "//record",
        "//sketch:contents",
        "//table",
        "//verify/sides",
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/time",
        "@protobuf//upb/mem",
        "@protobuf//upb/message",
        "@protobuf//upb/mini_table",
        "@protobuf//upb/wire",
    ],
)

upb_library(
    name = "link_messages",
    stem = "link",
)

exports_files(["link.proto"])
