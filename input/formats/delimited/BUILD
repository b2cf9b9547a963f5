load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//cli:__subpackages__",
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

# Text to rows and cells.
curvesum_library(
    name = "row_reader",
    srcs = [
        "cell_decoding.cc",
        "row_reader.cc",
        "scanner.cc",
    ],
    hdrs = [
        "cell_decoding.h",
        "dialect.h",
        "row_reader.h",
        "scanner.h",
    ],
    deps = [
        "//base:buffer",
        "//base:status",
        "//base:text",
        "//field:byte_search",
        "//input/options",
        "//input/text",
        "//record",
    ],
)

# The formats csv, pgtext and mysqltext.
curvesum_library(
    name = "delimited",
    srcs = [
        "foreign_format.cc",
        "head.cc",
        "table_pass.cc",
        "table_splitter.cc",
        "warnings.cc",
    ],
    hdrs = [
        "foreign_format.h",
        "head.h",
        "table_pass.h",
        "table_splitter.h",
        "warnings.h",
    ],
    deps = [
        ":row_reader",
        "//base:status",
        "//base:text",
        "//input:source",
        "//input/options",
        "//input/storage",
        "//input/text",
        "//table",
    ],
)
