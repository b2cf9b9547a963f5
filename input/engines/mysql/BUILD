load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "gtid",
    srcs = ["gtid.cc"],
    hdrs = ["gtid.h"],
    deps = ["//input:source"],
)

curvesum_library(
    name = "option_files",
    srcs = ["option_files.cc"],
    hdrs = ["option_files.h"],
)

curvesum_library(
    name = "mysql",
    srcs = [
        "connection.cc",
        "mysql.cc",
        "replication.cc",
        "rules.cc",
        "session.cc",
        "settings.cc",
        "statement.cc",
        "table.cc",
    ],
    hdrs = [
        "connection.h",
        "replication.h",
        "rules.h",
        "session.h",
        "settings.h",
        "statement.h",
        "table.h",
    ],
    tags = ["manual"],
    deps = [
        ":gtid",
        ":option_files",
        "//base:descriptor",
        "//base:names",
        "//base:status",
        "//base:text",
        "//input:source",
        "//input/engines",
        "//input/engines:address",
        "//input/typed:table",
        "//record",
        "//table",
        "@openssl//:crypto",
        "@openssl//:ssl",
        "@readers//:mariadb",
    ],
    alwayslink = True,
)
