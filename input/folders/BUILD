load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

# A folder, as the parts of a table or as a tree.
curvesum_library(
    name = "folders",
    srcs = [
        "folder_source.cc",
        "folder_tables.cc",
        "listing.cc",
        "table_logs.cc",
        "tree.cc",
    ],
    hdrs = [
        "folder_source.h",
        "folder_tables.h",
        "listing.h",
        "table_logs.h",
        "tree.h",
    ],
    deps = [
        "//base:buffer",
        "//base:json_cursor",
        "//base:status",
        "//base:text",
        "//hash:stream_hash",
        "//input:file_source",
        "//input:options",
        "//input:source",
        "//input:workers",
        "//input/bytes",
        "//input/databases:address",
        "//input/typed:table",
        "//table:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
