load("//bazel:rules.bzl", "curvesum_test")
load("//tests/fuzz:fuzzer.bzl", "curvesum_fuzzer")

curvesum_test(
    name = "blake3_test",
    deps = [
        "//hash/internal",
        "//tests/support",
    ],
)

curvesum_test(
    name = "digest_test",
    deps = [
        "//hash",
    ],
)

curvesum_test(
    name = "multiset_test",
    tags = ["threads"],
    deps = [
        "//hash",
        "//tests/support",
    ],
)

curvesum_test(
    name = "multiset_sum_test",
    deps = [
        "//hash",
        "//hash:sum",
        "//tests/support:elements",
        "//tests/support:settings",
    ],
)

curvesum_test(
    name = "small_stack_test",
    # Sanitizers enlarge every frame.
    tags = [
        "no-sanitizer",
        "threads",
    ],
    deps = [
        "//bench:each_field",
        "//curve",
        "//field",
        "//hash",
        "//invert",
        "//oprf",
        "//sketch",
        "//tests/support:child_process",
        "//tests/support:elements",
        "//tests/support:settings",
    ],
)

curvesum_test(
    name = "out_of_memory_test",
    # It replaces operator new and limits the address space, and sanitizers need both.
    tags = ["no-sanitizer"],
    deps = [
        "//curve",
        "//hash",
        "//invert",
        "//tests/support:child_process",
        "//tests/support:elements",
        "@googletest//:gtest",
    ],
)

curvesum_test(
    name = "vectors_test",
    deps = [
        "//hash",
        "//hash/internal:suite_access",
        "//tests/support",
    ],
)

curvesum_test(
    name = "suites_test",
    deps = [
        "//hash",
        "//tests/support",
    ],
)

curvesum_fuzzer(
    name = "decode_fuzzer",
    deps = [
        "//bench/curve:openssl_curve",
        "//curve",
        "//hash",
    ],
)

curvesum_fuzzer(
    name = "backends_fuzzer",
    deps = [
        "//bench:each_field",
        "//curve",
        "//hash",
        "//invert",
        "//tests/support:backends",
        "//tests/support:elements",
    ],
)

curvesum_test(
    name = "record_test",
    deps = [
        "//hash",
        "//tests/support:vectors",
    ],
)
