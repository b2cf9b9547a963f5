load("@rules_python//python:defs.bzl", "py_library", "py_test")
load("//bazel:rules.bzl", "curvesum_library", "curvesum_test")
load("//tests/fuzz:fuzzer.bzl", "curvesum_fuzzer")

curvesum_library(
    name = "reference",
    testonly = True,
    srcs = [
        "reference.cc",
        "reference_table.cc",
    ],
    hdrs = ["reference.h"],
    deps = [
        "//cli/input",
        "//hash",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

curvesum_test(
    name = "command_test",
    size = "small",
    data = [
        "//cli:curvesum",
        "//tests/vectors",
    ],
    deps = [
        "//bazel:version",
        "//field",
        "//hash",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

curvesum_test(
    name = "input_test",
    tags = ["threads"],
    deps = [
        ":reference",
        "//cli/input",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

curvesum_test(
    name = "manifest_test",
    size = "small",
    deps = [
        "//cli:manifest",
        "//hash",
    ],
)

curvesum_fuzzer(
    name = "input_fuzzer",
    deps = [
        ":reference",
        "//bazel:text",
        "//cli/input",
    ],
)

curvesum_fuzzer(
    name = "manifest_fuzzer",
    deps = ["//cli:manifest"],
)

py_library(
    name = "harness",
    testonly = True,
    srcs = ["harness.py"],
    data = ["//cli:curvesum"],
    visibility = ["//tests:__subpackages__"],
)

[
    py_test(
        name = name,
        srcs = [name + ".py"],
        data = data,
        tags = tags,
        deps = [":harness"],
    )
    for name, data, tags in [
        ("check_test", [], []),
        (
            "table_test",
            ["//tests/vectors"],
            [],
        ),
        (
            "terminal_test",
            ["@shells//:prefix.txt"],
            ["no-sanitizer"],
        ),
        ("unpack_test", [], []),
    ]
]
