load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//tests/cli:__subpackages__",
])

# Turns files into elements. It knows nothing of hashing.
curvesum_library(
    name = "input",
    srcs = [
        "block_reader.cc",
        "file_source.cc",
        "hex.cc",
        "ledger.cc",
        "read_elements.cc",
        "splitter.cc",
        "unpack.cc",
    ],
    hdrs = [
        "block_reader.h",
        "buffer.h",
        "byte_mask.h",
        "byte_source.h",
        "file_source.h",
        "hex.h",
        "ledger.h",
        "options.h",
        "read_elements.h",
        "splitter.h",
        "unpack.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
