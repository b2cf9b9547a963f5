# Tests on other people's vectors, which this repository does not hold. They read the folder that
# --test_env=CURVESUM_PUBLIC_VECTORS=/absolute/folder names.

load("@rules_python//python:defs.bzl", "py_test")
load("//bazel:rules.bzl", "curvesum_test")

curvesum_test(
    name = "blake3_test",
    tags = [
        "external",
        "manual",
    ],
    deps = [
        "//hash/internal",
        "//tests/support",
    ],
)

curvesum_test(
    name = "gls254_test",
    tags = [
        "external",
        "manual",
    ],
    deps = [
        "//hash",
        "//tests/support",
    ],
)

curvesum_test(
    name = "expander_test",
    tags = [
        "external",
        "manual",
    ],
    deps = [
        "//hash/internal",
        "//tests/support",
    ],
)

py_test(
    name = "csv_spectrum_test",
    srcs = ["csv_spectrum_test.py"],
    tags = [
        "external",
        "manual",
    ],
    deps = ["//tests/cli:harness"],
)

py_test(
    name = "parquet_test",
    srcs = ["parquet_test.py"],
    data = ["//tests/vectors"],
    tags = [
        "external",
        "manual",
    ],
    deps = ["//tests/cli:harness"],
)

py_test(
    name = "chinook_test",
    srcs = ["chinook_test.py"],
    tags = [
        "external",
        "manual",
    ],
    deps = [
        "//tests/cli:harness",
        "//tests/support:servers",
    ],
)

test_suite(
    name = "all_tests",
    tags = ["manual"],
    tests = [
        ":blake3_test",
        ":chinook_test",
        ":csv_spectrum_test",
        ":expander_test",
        ":gls254_test",
        ":parquet_test",
    ],
)
