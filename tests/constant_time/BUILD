load("@rules_python//python:defs.bzl", "py_test")
load("//bazel:rules.bzl", "curvesum_binary", "curvesum_library", "curvesum_test")

package(default_testonly = True)

_LIBRARY = [
    "//bench:each_field",
    "//curve",
    "//curve/internal:curve_access",
    "//hash",
    "//hash:sum",
    "//invert",
    "//oprf",
    "//tests/support:elements",
    "//tests/support:settings",
]

curvesum_library(
    name = "taint",
    hdrs = ["taint.h"],
    deps = [
        "//field/internal:dispatch",
        "//field/internal:secrets",
    ],
)

curvesum_library(
    name = "taint_cases",
    srcs = ["taint_test.cc"],
    deps = _LIBRARY + [
        ":taint",
        "//invert/internal:built_in_plans",
        "//oprf:intersection",
        "//tests/oprf:in_order",
    ],
    alwayslink = True,
)

curvesum_binary(
    name = "memcheck_cases",
    srcs = ["taint_memcheck.cc"],
    deps = [
        ":taint",
        ":taint_cases",
        "//tests/support:backends",
        "@googletest//:gtest_main",
        "@valgrind//:headers",
    ],
)

py_test(
    name = "memcheck_test",
    timeout = "long",
    srcs = ["memcheck_test.py"],
    data = [
        ":memcheck_cases",
        "@valgrind//:prefix.txt",
    ],
    tags = ["no-sanitizer"],
)

# Needs --config=msan.
curvesum_test(
    name = "msan_test",
    srcs = ["taint_msan.cc"],
    tags = ["manual"],
    deps = [
        ":taint",
        ":taint_cases",
    ],
)

curvesum_test(
    name = "wipe_test",
    # ASan moves locals off the stack.
    tags = ["no-sanitizer"],
    deps = _LIBRARY + [
        "//field/internal",
    ],
)
