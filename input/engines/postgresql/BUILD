load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "values",
    srcs = ["values.cc"],
    hdrs = ["values.h"],
    deps = [
        "//record",
        "//table",
    ],
)

curvesum_library(
    name = "postgresql",
    srcs = [
        "catalogue.cc",
        "connection.cc",
        "copy_pool.cc",
        "layout.cc",
        "postgresql.cc",
        "replication.cc",
        "rules.cc",
        "scan.cc",
        "sql_reach.cc",
        "table.cc",
    ],
    hdrs = [
        "catalogue.h",
        "connection.h",
        "copy_pool.h",
        "layout.h",
        "replication.h",
        "rules.h",
        "scan.h",
        "sql_reach.h",
        "table.h",
    ],
    tags = ["manual"],
    deps = [
        ":values",
        "//base:descriptor",
        "//base:status",
        "//base:text",
        "//input:source",
        "//input/engines",
        "//input/engines:address",
        "//input/formats/delimited:row_reader",
        "//input/typed:table",
        "//record",
        "//table",
        "@readers//:libpq",
    ],
    alwayslink = True,
)
