load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//cli:__pkg__",
    "//input:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

curvesum_library(
    name = "address",
    srcs = [
        "address.cc",
        "url_text.cc",
    ],
    hdrs = [
        "address.h",
        "url_text.h",
    ],
    deps = [
        "//base:status",
        "//table:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "databases",
    srcs = [
        "catalogue.cc",
    ],
    hdrs = [
        "catalogue.h",
        "database.h",
    ],
    deps = [
        ":address",
        "//base:status",
        "//base:text",
        "//input:options",
        "//input/typed:table",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_library(
    name = "postgresql_values",
    srcs = [
        "postgresql_values.cc",
    ],
    hdrs = [
        "postgresql_values.h",
    ],
    deps = [
        "//hash",
        "//table",
        "//table:records",
    ],
)

curvesum_library(
    name = "mysql_option_files",
    srcs = ["mysql_option_files.cc"],
    hdrs = ["mysql_option_files.h"],
    deps = ["@abseil-cpp//absl/strings"],
)

curvesum_library(
    name = "sqlite_modules",
    srcs = ["sqlite_modules.cc"],
    hdrs = ["sqlite_modules.h"],
    deps = ["@abseil-cpp//absl/strings"],
)

# The rest are the code of plugins.
curvesum_library(
    name = "postgresql",
    srcs = [
        "postgresql.cc",
        "postgresql_catalogue.cc",
        "postgresql_connection.cc",
    ],
    hdrs = [
        "postgresql_catalogue.h",
        "postgresql_connection.h",
    ],
    tags = ["manual"],
    deps = [
        ":address",
        ":databases",
        ":postgresql_values",
        "//base:descriptor",
        "//base:status",
        "//base:text",
        "//input/delimited:row_reader",
        "//input/typed:table",
        "//table",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@readers//:libpq",
    ],
    alwayslink = True,
)

curvesum_library(
    name = "mysql",
    srcs = [
        "mysql.cc",
        "mysql_connection.cc",
        "mysql_settings.cc",
        "mysql_statement.cc",
        "mysql_table.cc",
    ],
    hdrs = [
        "mysql_connection.h",
        "mysql_settings.h",
        "mysql_statement.h",
        "mysql_table.h",
    ],
    tags = ["manual"],
    deps = [
        ":address",
        ":databases",
        ":mysql_option_files",
        "//base:descriptor",
        "//base:names",
        "//base:status",
        "//base:text",
        "//input/typed:table",
        "//table",
        "//table:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@openssl//:crypto",
        "@openssl//:ssl",
        "@readers//:mariadb",
    ],
    alwayslink = True,
)

curvesum_library(
    name = "sqlite",
    srcs = [
        "sqlite.cc",
        "sqlite_connection.cc",
    ],
    hdrs = ["sqlite_connection.h"],
    tags = ["manual"],
    deps = [
        ":address",
        ":databases",
        ":sqlite_modules",
        "//base:status",
        "//base:text",
        "//input:source",
        "//input/bytes",
        "//input/typed:table",
        "//table",
        "//table:records",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@readers//:sqlite",
    ],
    alwayslink = True,
)

curvesum_library(
    name = "adbc",
    srcs = [
        "adbc.cc",
        "adbc_session.cc",
    ],
    hdrs = [
        "adbc_session.h",
    ],
    tags = ["manual"],
    deps = [
        ":address",
        ":databases",
        "//base:json_cursor",
        "//base:status",
        "//base:text",
        "//input/arrow",
        "//input/bytes",
        "//input/typed:table",
        "//table/arrow",
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@readers//:adbc",
    ],
    alwayslink = True,
)
