load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//cli:__subpackages__",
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
        "//record",
    ],
)

curvesum_library(
    name = "engines",
    srcs = [
        "catalogue.cc",
        "keyed_table.cc",
        "user_sql.cc",
        "waits.cc",
    ],
    hdrs = [
        "catalogue.h",
        "database.h",
        "keyed_table.h",
        "user_sql.h",
        "waits.h",
    ],
    deps = [
        ":address",
        "//base:interface",
        "//base:name_pairs",
        "//base:status",
        "//base:text",
        "//input:source",
        "//input/options",
        "//input/typed:table",
        "//record",
        "//table",
    ],
)
