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
    name = "protocol",
    srcs = [
        "client.cc",
        "link.cc",
        "server.cc",
        "shards.cc",
    ],
    hdrs = [
        "client.h",
        "link.h",
        "server.h",
        "shards.h",
        "wire.h",
    ],
    deps = [
        "//base:control",
        "//base:status",
        "//base:text",
        "//hash",
        "//hash:sum",
        "//input:dataset",
        "//input:source",
        "//input:wrappers",
        "//record",
        "//sketch:contents",
        "//verify/job",
        "//verify/sides",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "ssh",
    srcs = [
        "process_link.cc",
        "ssh.cc",
        "ssh_address.cc",
    ],
    hdrs = [
        "process_link.h",
        "ssh.h",
        "ssh_address.h",
    ],
    deps = [
        ":protocol",
        "//base:control",
        "//base:descriptor",
        "//base:status",
        "//base:text",
        "//input:dataset",
        "//input/storage",
        "//verify/sides",
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
