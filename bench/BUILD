load("@rules_python//python:defs.bzl", "py_binary")
load("//bazel:rules.bzl", "curvesum_library")

curvesum_library(
    name = "each_field",
    hdrs = ["each_field.h"],
    visibility = [
        ":__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["//field/internal:interface"],
)

curvesum_library(
    name = "support",
    srcs = ["support.cc"],
    hdrs = ["support.h"],
    visibility = [":__subpackages__"],
    deps = ["@google_benchmark//:benchmark"],
)

py_binary(
    name = "ratios",
    testonly = True,
    srcs = [
        "peers.py",
        "ratios.py",
        "release.py",
        "released.py",
        "report.py",
        "timing.py",
        "//bench/calls:sections.py",
        "//bench/cli:buckets.py",
        "//bench/cli:diff.py",
        "//bench/cli:live.py",
        "//bench/cli:many_tables.py",
        "//bench/cli:ranges.py",
        "//bench/cli:repair.py",
        "//bench/cli:sections.py",
        "//bench/cli:sources.py",
        "//bench/cli:values.py",
        "//bench/curve:sections.py",
        "//bench/hash:sections.py",
        "//bench/invert:sections.py",
        "//bench/oprf:pseudonyms.py",
        "//bench/oprf:sections.py",
        "//bench/python:sections.py",
        "//bench/service:overload.py",
        "//bench/service:sections.py",
    ],
    data = [
        "//bench/calls",
        "//bench/calls:c_calls",
        "//bench/cli:run_reladiff.py",
        "//bench/curve",
        "//bench/hash",
        "//bench/invert",
        "//bench/oprf",
        "//bench/oprf:run_openmined.py",
        "//bench/python:measure.py",
        "//bench/service:load",
        "//cli:curvesum",
        "//python:package",
        "//service:curvesum-server",
        "@diff_peers//:prefix.txt",
        "@pypi//:folder.txt",
        "@pypi_openmined//:folder.txt",
        "@pypi_reladiff//:folder.txt",
        "@spark_java//:prefix.txt",
    ],
    tags = ["manual"],  # So that the tests do not fetch the peers.
    deps = [
        "//tests/service:raw_client",
        "//tests/support:buckets",
        "//tests/support:servers",
    ],
)
