load("//bazel:rules.bzl", "curvesum_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//python:__subpackages__",
    "//tests:__subpackages__",
    "//verify:__subpackages__",
])

curvesum_library(
    name = "not_compared",
    srcs = ["not_compared.cc"],
    hdrs = ["not_compared.h"],
    deps = [
        "//base:text",
        "//input:source",
    ],
)

curvesum_library(
    name = "report",
    srcs = [
        "cell_text.cc",
        "json_report.cc",
        "tables_verdict.cc",
        "text_report.cc",
    ],
    hdrs = [
        "cell_text.h",
        "reports.h",
        "tables_verdict.h",
    ],
    deps = [
        ":not_compared",
        "//base:json_text",
        "//base:text",
        "//record",
        "//verify/diff",
        "//verify/diff:rows",
        "//verify/manifest",
        "@abseil-cpp//absl/strings:str_format",
    ],
)
