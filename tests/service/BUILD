load("@rules_python//python:defs.bzl", "py_library", "py_test")
load("//bazel:rules.bzl", "curvesum_binary", "curvesum_test")

py_library(
    name = "harness",
    testonly = True,
    srcs = ["harness.py"],
    data = [
        "//service:curvesum-server",
        "//tests/vectors",
    ],
    deps = [
        "//proto:curvesum_py",
        "//proto:health_py",
    ],
)

# These use every field, which the sanitizer builds do not have.
[
    py_test(
        name = name,
        srcs = [name + ".py"],
        data = data,
        tags = ["no-sanitizer"],
        deps = [":harness"],
    )
    for name, data in {
        "answers_test": [
            "//examples:running_digest",
            "//examples:stream_client",
            "@tools//:grpcurl",
        ],
        "listening_test": ["@tools//:openssl"],
        "refusals_test": [],
    }.items()
]

curvesum_test(
    name = "scheduling_test",
    size = "small",
    tags = ["threads"],
    deps = ["//service:scheduling"],
)

curvesum_binary(
    name = "request_fuzzer",
    testonly = True,
    srcs = ["request_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//field/internal",
        "//service:handlers",
        "@protobuf",
    ],
)
