load("@rules_python//python:defs.bzl", "py_library", "py_test")
load("//bazel:rules.bzl", "curvesum_test")
load("//tests/fuzz:fuzzer.bzl", "curvesum_fuzzer")

py_library(
    name = "harness",
    testonly = True,
    srcs = ["harness.py"],
    data = [
        "//service:curvesum-server",
        "//tests/vectors",
    ],
    visibility = ["//tests:__subpackages__"],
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

curvesum_fuzzer(
    name = "request_fuzzer",
    deps = [
        "//service:handlers",
        "@protobuf",
    ],
)
