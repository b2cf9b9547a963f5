load("@rules_python//python:defs.bzl", "py_test")
load("//bazel:rules.bzl", "curvesum_test")

curvesum_test(
    name = "arithmetic_test",
    deps = [
        "//field/internal",
        "//tests/support",
    ],
)

curvesum_test(
    name = "backend_test",
    deps = [
        "//field",
        "//tests/support",
    ],
)

curvesum_test(
    name = "byte_search_test",
    deps = [
        "//field:byte_search",
        "//field/internal:search_kernels_simde",
        "//tests/support:backends",
    ],
)

py_test(
    name = "kernel_symbols_test",
    srcs = ["kernel_symbols_test.py"],
    data = ["//%s/internal:kernels_archives" % layer for layer in [
        "curve",
        "field",
        "hash",
        "invert",
    ]] + [
        "//curve/internal:multiply_kernels_archives",
        "//field/internal:search_kernels_archives",
    ],
    tags = ["no-sanitizer"],
)
