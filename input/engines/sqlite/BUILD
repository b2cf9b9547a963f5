load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//input:__subpackages__",
    "//tests:__subpackages__",
])

curvesum_library(
    name = "modules",
    srcs = ["modules.cc"],
    hdrs = ["modules.h"],
)

curvesum_library(
    name = "sqlite",
    srcs = [
        "connection.cc",
        "layout.cc",
        "sqlite.cc",
        "table.cc",
    ],
    hdrs = [
        "connection.h",
        "layout.h",
        "table.h",
    ],
    tags = ["manual"],
    deps = [
        ":modules",
        "//base:status",
        "//base:text",
        "//input:source",
        "//input/engines",
        "//input/engines:address",
        "//input/storage",
        "//input/typed:table",
        "//record",
        "//table",
        "@readers//:sqlite",
    ],
    alwayslink = True,
)
